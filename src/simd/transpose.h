#pragma once

#include <cstdint>

namespace aicpu::lib_impl {

inline constexpr int64_t kSquareBytes = 16;      // the side of a square that vectors transpose; wider shuffles are slow
inline constexpr int64_t kWidestTransposed = 4;  // wider elements move as fast one by one

// out[row * out_pitch + column] = in[column * in_pitch + row], counted in elements of `width` bytes. False, with
// nothing done, if vectors cannot do it: each side must be at least a square's.
bool TryTranspose(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t rows, int64_t columns,
                  int64_t width);

}  // namespace aicpu::lib_impl
