#include "simd/elements.h"

namespace aicpu::lib_impl {

char* Elements::FindRun(int64_t first, int64_t count) const {
  const Loop<1>& run = nest_.innermost();
  return run.step[0] == 1 && first % run.size + count <= run.size ? data_ + nest_.At(first)[0] * width_ : nullptr;
}

const char* Elements::Load(int64_t first, int64_t count, char* to) const {
  char* next = to;
  nest_.ForEachSlab(first, first + count, [&](const Offsets<1>& at, int64_t runs, int64_t length) {
    mover_.Move(next, data_ + at[0] * width_, {runs, {{length, nest_.next_to_innermost().step[0]}}},
                {length, {{1, nest_.innermost().step[0]}}});
    next += runs * length * width_;
  });
  return to;
}

void Elements::Store(int64_t first, int64_t count, const char* from) const {
  nest_.ForEachSlab(first, first + count, [&](const Offsets<1>& at, int64_t runs, int64_t length) {
    mover_.Move(data_ + at[0] * width_, from, {runs, {{nest_.next_to_innermost().step[0], length}}},
                {length, {{nest_.innermost().step[0], 1}}});
    from += runs * length * width_;
  });
}

}  // namespace aicpu::lib_impl
