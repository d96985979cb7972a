// Reads the indices, or the updates, of one block after another. Unless they already lie side by side in the dtype that
// the loops take, they are loaded into a small buffer.
#pragma once

#include "core/loop_nest.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::scatter_elements {

// The offset of each of a nest's positions.
void Tabulate(const LoopNest<1>& nest, int64_t* table);

inline bool IsContiguous(const LoopNest<1>& nest) {
  return nest.depth() == 1 && (nest[0].step[0] == 1 || nest[0].size == 1);
}

class BlockReader {
 public:
  // Each has room for a block: `table` and `spare` for one of int64, and `buffer` for one of what is loaded.
  BlockReader(char* buffer, int64_t* table, void* spare) : buffer_(buffer), table_(table), spare_(spare) {}

  // For blocks of this shape, whose elements have `width` bytes. The one `ahead` elements on is prefetched meanwhile.
  void Aim(const LoopNest<1>& block, int64_t width, const Mover& load, bool converts, int64_t ahead);

  bool buffers() const { return way_ != Way::kInPlace; }
  bool converts() const { return converts_; }
  // In bytes, for a loop that prefetches as it goes.
  int64_t ahead() const { return ahead_; }
  int64_t prefetch_step() const { return prefetch_step_; }

  // The first `count` elements of a block, which are some whole steps of its outermost loop.
  const char* Read(const char* first, int64_t count) {
    if (!buffers()) return first;
    // The blocks of an expanded tensor are all the same, and are loaded once.
    if (first != loaded_ || count > loaded_count_) Load(first, count);
    return buffer_;
  }

 private:
  enum class Way { kInPlace, kByRuns, kByTable };

  void Load(const char* first, int64_t count);

  char* buffer_;
  int64_t* table_;
  void* spare_;
  Way way_ = Way::kInPlace;
  const Mover* load_ = nullptr;
  bool converts_ = false;
  int64_t width_ = 0;
  Loop<2> outer_ = {};
  Loop<2> inner_ = {};
  int64_t ahead_ = 0;
  int64_t prefetch_step_ = 0;
  const char* loaded_ = nullptr;
  int64_t loaded_count_ = 0;
};

}  // namespace aicpu::lib_impl::scatter_elements
