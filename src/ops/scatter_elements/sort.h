// Sorts a plane's updates by the row of y that they go to.
#pragma once

#include "ops/indexed/walker.h"
#include "threads/team.h"

namespace aicpu::lib_impl::scatter {

// A list of entries, one for each row of updates. An entry's high bits are the row of y that the updates go to, its
// target, and its low bits are the row that they come from, its source.
class SortedRows {
 public:
  // Whether an entry has the bits for both rows.
  static bool Fit(const Problem& p) { return CeilLog2(p.length) + CeilLog2(p.rows.size) < 64; }
  // How many times the sort moves each entry.
  static int64_t Passes(const Problem& p);
  // Of a team that shares a sort, so many threads get enough to do.
  static Team Sorters(const Team& team, int64_t rows);
  // The memory that a team needs to sort so many rows together.
  static int64_t Bytes(int64_t rows, const Team& team);

  SortedRows(int64_t rows, void* memory) : entries_(static_cast<uint64_t*>(memory)), rows_(rows) {}

  // Sorts the plane at `corner`. False if an index is out of range.
  bool Sort(const Job& job, const Steps& corner, const Team& team);

  int64_t Target(int64_t entry) const { return static_cast<int64_t>(entries_[entry] >> row_bits_); }
  int64_t Source(int64_t entry) const {
    return static_cast<int64_t>(entries_[entry] & ((uint64_t{1} << row_bits_) - 1));
  }

 private:
  void SortByDigits(const Problem& p, const Team& team);

  uint64_t* entries_;
  int64_t rows_;
  int row_bits_ = CeilLog2(rows_);
};

}  // namespace aicpu::lib_impl::scatter
