// Sorts a plane's updates by the row of y that they go to.
#pragma once

#include "ops/scatter_elements/job.h"

namespace aicpu::lib_impl::scatter_elements {

// Each entry has the row of y that an update goes to, above the row that it comes from.
class SortedRows {
 public:
  static constexpr int64_t kBytesPerRow = 2 * sizeof(uint64_t);
  // The memory that so many threads need to sort so many rows together.
  static int64_t Bytes(int64_t rows, int threads);

  SortedRows(int64_t rows, void* memory) : entries_(static_cast<uint64_t*>(memory)), rows_(rows) {}

  // False if an index is out of range.
  bool Sort(const Job& job, const Steps& corner, const Team& team);

  int64_t Target(int64_t entry) const { return static_cast<int64_t>(entries_[entry] >> row_bits_); }
  int64_t Source(int64_t entry) const {
    return static_cast<int64_t>(entries_[entry] & ((uint64_t{1} << row_bits_) - 1));
  }

 private:
  void SortByDigits(int bits, const Team& team);

  uint64_t* entries_;
  int64_t rows_;
  int row_bits_ = CeilLog2(rows_);
};

}  // namespace aicpu::lib_impl::scatter_elements
