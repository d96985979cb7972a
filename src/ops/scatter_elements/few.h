// So few updates and cells that any set-up would be most of the work. It takes only the plainest of such calls.
#pragma once

#include "core/call.h"
#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {

class FewUpdates {
 public:
  // False if the call is not one of them. It reads no values.
  bool Prepare(const Call& call, int64_t axis, Reduction reduction);
  // False if an index is out of range.
  bool Scatter(const Call& call) const;

 private:
  static constexpr int64_t kFew = 32;

  ApplyLoop apply_;
  int64_t length_;
  int64_t columns_;
  uint8_t bases_[kFew];  // the cell of each update, if its index were 0
};

}  // namespace aicpu::lib_impl::scatter_elements
