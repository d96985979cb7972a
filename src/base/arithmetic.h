#pragma once

#include <cstdint>

namespace aicpu::lib_impl {

__extension__ using Uint128 = unsigned __int128;

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;
inline constexpr int64_t kCacheLine = 64;

// For a >= 0 and b > 0.
constexpr int64_t CeilDiv(int64_t a, int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr int64_t RoundUp(int64_t a, int64_t b) { return CeilDiv(a, b) * b; }
constexpr int64_t RoundDown(int64_t a, int64_t b) { return a / b * b; }

constexpr uint64_t Magnitude(int64_t a) { return a < 0 ? -static_cast<uint64_t>(a) : a; }

// The least k with 2^k >= a, for a > 0.
constexpr int CeilLog2(uint64_t a) { return a == 1 ? 0 : 64 - __builtin_clzll(a - 1); }

}  // namespace aicpu::lib_impl
