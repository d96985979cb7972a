// The loops that walk N tensors of one shape together.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/arithmetic.h"
#include "core/view.h"

namespace aicpu::lib_impl {

// A place in each of N tensors, or the distance between two, in elements.
template <size_t N>
struct Offsets : std::array<int64_t, N> {
  Offsets Moved(const Offsets& step, int64_t steps) const {
    Offsets moved = *this;
    for (size_t i = 0; i < N; ++i) moved[i] += steps * step[i];
    return moved;
  }
};

template <size_t N>
struct Loop {
  int64_t size;
  Offsets<N> step;

  // Whether one step of `outer` is, in every tensor, all the steps of this loop.
  bool Fills(const Loop& outer) const {
    for (size_t i = 0; i < N; ++i) {
      if (static_cast<uint64_t>(step[i]) * size != static_cast<uint64_t>(outer.step[i])) return false;
    }
    return true;
  }
};

// A nest has as few loops as it can: a dim of 1 is dropped, and dims that lie end to end in every tensor are merged. So
// dense tensors have one loop, whatever their rank. No dim may be 0.
template <size_t N>
class LoopNest {
 public:
  // A nest over one element.
  LoopNest() { Clear(); }

  // A nest in row-major order.
  LoopNest(Dims dims, const std::array<const View*, N>& views) : LoopNest() {
    Shape strides[N];
    for (size_t i = 0; i < N; ++i) strides[i] = views[i]->Strides();
    for (int64_t axis = 0; axis < dims.rank(); ++axis) {
      Loop<N> loop{dims[axis], {}};
      for (size_t i = 0; i < N; ++i) loop.step[i] = strides[i][axis];
      AddInnermost(loop);
    }
  }

  void Clear() {
    origin_ = {};
    depth_ = 1;
    loops_[0] = kOnce;
  }

  void AddInnermost(const Loop<N>& loop) {
    if (loop.size == 1) return;
    Loop<N>& last = loops_[depth_ - 1];
    if (last.size == 1 || loop.Fills(last)) {
      last = {last.size * loop.size, loop.step};
    } else {
      loops_[depth_++] = loop;
    }
  }

  Loop<N> Take(int level) {
    const Loop<N> loop = loops_[level];
    std::copy(loops_ + level + 1, loops_ + depth_, loops_ + level);
    if (--depth_ == 0) loops_[depth_++] = kOnce;
    return loop;
  }
  Loop<N> TakeInnermost() { return Take(depth_ - 1); }

  // For work that may be done in any order: reorders the loops to go through this tensor as it lies in memory.
  void OrderBy(size_t tensor) {
    const int depth = depth_;
    for (Loop<N>* loop = loops_; loop != loops_ + depth; ++loop) {
      if (loop->step[tensor] >= 0) continue;
      origin_ = origin_.Moved(loop->step, loop->size - 1);
      loop->step = Offsets<N>{}.Moved(loop->step, -1);
    }
    std::sort(loops_, loops_ + depth,
              [&](const Loop<N>& a, const Loop<N>& b) { return a.step[tensor] > b.step[tensor]; });
    depth_ = 1;
    for (int i = 1; i < depth; ++i) AddInnermost(Loop<N>(loops_[i]));
  }

  int depth() const { return depth_; }
  const Loop<N>& operator[](int level) const { return loops_[level]; }
  const Loop<N>& innermost() const { return loops_[depth_ - 1]; }
  const Loop<N>& next_to_innermost() const { return depth_ > 1 ? loops_[depth_ - 2] : kOnce; }

  int64_t size() const {
    int64_t size = 1;
    for (int i = 0; i < depth_; ++i) size *= loops_[i].size;
    return size;
  }

  Offsets<N> At(int64_t position) const {
    Offsets<N> at = origin_;
    for (int i = depth_ - 1; i > 0; position /= loops_[i--].size)
      at = at.Moved(loops_[i].step, position % loops_[i].size);
    return at.Moved(loops_[0].step, position);
  }

  // Covers the positions [begin, end) in order, with calls of visit(at, runs, count): `count` steps of the innermost
  // loop, for each of `runs` steps of the next.
  template <typename Visit>
  void ForEachSlab(int64_t begin, int64_t end, const Visit& visit) const {
    const int64_t length = innermost().size;
    const int64_t height = next_to_innermost().size;
    while (begin < end) {
      const int64_t skipped = depth_ > 1 ? begin % length : begin;
      const int64_t count = std::min(length - skipped, end - begin);
      const int64_t runs =
          count < length || depth_ == 1 ? 1 : std::min((end - begin) / length, height - begin / length % height);
      // Whole slabs follow each other along the third loop, which saves small ones their divisions.
      const int64_t size = runs * count;
      const Loop<N> third = depth_ > 2 && size == height * length ? loops_[depth_ - 3] : Loop<N>{1, {}};
      const int64_t slabs = third.size > 1 ? std::min((end - begin) / size, third.size - begin / size % third.size) : 1;
      const Offsets<N> at = At(begin);
      for (int64_t slab = 0; slab < slabs; ++slab) visit(at.Moved(third.step, slab), runs, count);
      begin += slabs * size;
    }
  }

  // As ForEachSlab, with calls of visit(at, count).
  template <typename Visit>
  void ForEachRun(int64_t begin, int64_t end, const Visit& visit) const {
    ForEachSlab(begin, end, [&](const Offsets<N>& at, int64_t runs, int64_t count) {
      for (int64_t run = 0; run < runs; ++run) visit(at.Moved(next_to_innermost().step, run), count);
    });
  }

 private:
  static constexpr Loop<N> kOnce = {1, {}};

  Offsets<N> origin_;
  int depth_;
  Loop<N> loops_[kMaxRank];  // outermost first
};

}  // namespace aicpu::lib_impl
