// Reads the indices, or the updates, of one block after another. Unless they already lie side by side in the dtype that
// the loops take, they are loaded into a small buffer.
#pragma once

#include <optional>

#include "core/loop_nest.h"
#include "ops/indexed/loops/cell_loops.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::scatter {

inline constexpr int64_t kLongestBlock = 512;

// A number for each position of a block.
struct alignas(kCacheLine) BlockTable : std::array<int64_t, kLongestBlock> {};

// How a block lies in one tensor.
struct BlockShape {
  bool IsContiguous() const { return loops.depth() == 1 && (loops[0].step[0] == 1 || loops[0].size == 1); }
  // Writes the offset of each of its positions.
  void Tabulate(BlockTable& offsets) const;

  LoopNest<1> loops;
  int64_t ahead = 0;  // the offset of an element that a later block will read, and that is worth prefetching now
};

class BlockReader {
 public:
  struct Buffers {
    BlockTable loaded;  // a block of elements of 16 bytes may be only half as long as the longest
    BlockTable offsets;
    BlockTable unconverted;
  };

  // For elements of `width` bytes.
  BlockReader(int64_t width, const Machine& machine, Buffers& buffers)
      : width_(width), load_(Mover::Copying(width, machine)), copy_(load_), buffers_(buffers) {}

  // From now on it reads blocks of this shape. With a `conversion`, it gives the elements converted.
  void Aim(const BlockShape& shape, std::optional<Mover> conversion);

  bool uses_buffer() const { return way_ != Way::kInPlace; }
  bool converts() const { return converts_; }

  // What to prefetch while the block at `first` is worked on.
  Upcoming After(const char* first) const { return {AddressOf(first) + ahead_bytes_, prefetch_pitch_}; }

  // The first `count` elements of a block, which are some whole steps of its outermost loop.
  const char* Read(const char* first, int64_t count) {
    if (!uses_buffer()) return first;
    // The blocks of an expanded tensor are all the same, and are loaded once.
    if (first != loaded_ || count > loaded_count_) Load(first, count);
    return reinterpret_cast<const char*>(&buffers_.loaded);
  }

 private:
  enum class Way { kInPlace, kByRuns, kByTable };

  void Load(const char* first, int64_t count);

  int64_t width_;
  Mover load_;
  Mover copy_;
  Buffers& buffers_;
  Way way_ = Way::kInPlace;
  bool converts_ = false;
  Loop<2> outer_ = {};
  Loop<2> inner_ = {};
  int64_t ahead_bytes_ = 0;
  int64_t prefetch_pitch_ = 0;
  const char* loaded_ = nullptr;
  int64_t loaded_count_ = 0;
};

}  // namespace aicpu::lib_impl::scatter
