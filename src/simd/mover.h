// Moves elements between views and buffers, and converts them on the way. So the ops' vector loops handle
// only runs that lie side by side.
#pragma once

#include <cstdint>

#include "aicpu/types.h"
#include "core/loop_nest.h"
#include "platform/machine.h"

namespace aicpu::lib_impl {

class Mover {
 public:
  // Which step of a Loop<2> is the destination's, and which the source's.
  enum { kTo, kFrom };

  static Mover Copying(int64_t width, const Machine& machine);
  // Halves become float32 and integers int64. A uint64 that does not fit becomes INT64_MAX.
  static Mover Widening(DataType from);

  // These move a dense run, a block of two loops, and the positions [begin, end) of a nest. None writes a byte between
  // the elements.
  void Move(void* to, const void* from, int64_t count) const {
    run_(static_cast<char*>(to), static_cast<const char*>(from), {count, {{1, 1}}});
  }
  void Move(void* to, const void* from, Loop<2> outer, Loop<2> inner) const;
  void Move(void* to, const void* from, const LoopNest<2>& nest, int64_t begin, int64_t end) const;

 private:
  using Run = void (*)(char* to, const char* from, const Loop<2>& loop);

  Mover(Run run, int64_t to_width, int64_t from_width, bool converts = true)
      : run_(run), to_width_(to_width), from_width_(from_width), converts_(converts) {}

  Run run_;
  int64_t to_width_;
  int64_t from_width_;
  bool converts_;
};

}  // namespace aicpu::lib_impl
