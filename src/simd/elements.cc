#include "simd/elements.h"

namespace aicpu::lib_impl {

char* Elements::FindInView(int64_t first, int64_t bytes) const {
  const Loop<1>& run = nest_.innermost();
  if (run.step[0] != 1 || first % (run.size * width_) + bytes > run.size * width_) return nullptr;
  return data_ + nest_.At(first / width_)[0] * width_;
}

const char* Elements::ReadView(int64_t first, int64_t bytes, char* buffer) const {
  if (const char* found = FindInView(first, bytes)) return found;
  char* next = buffer;
  nest_.ForEachSlab(first / width_, (first + bytes) / width_, [&](const Offsets<1>& at, int64_t runs, int64_t length) {
    mover_.Move(next, data_ + at[0] * width_, {runs, {{length, nest_.next_to_innermost().step[0]}}},
                {length, {{1, nest_.innermost().step[0]}}});
    next += runs * length * width_;
  });
  return buffer;
}

void Elements::StoreBytes(int64_t first, int64_t bytes, const char* from) const {
  nest_.ForEachSlab(first / width_, (first + bytes) / width_, [&](const Offsets<1>& at, int64_t runs, int64_t length) {
    mover_.Move(data_ + at[0] * width_, from, {runs, {{nest_.next_to_innermost().step[0], length}}},
                {length, {{nest_.innermost().step[0], 1}}});
    from += runs * length * width_;
  });
}

}  // namespace aicpu::lib_impl
