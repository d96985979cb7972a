// Each strategy sets y[x[i]] = i, and returns whether x is a permutation of [0, n). All look for a hole, as n values
// in range that leave none can have no duplicate.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "ops/invert_permutation/plan.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::invert_permutation {

// A step of 1 that the compiler knows.
using Dense = std::integral_constant<int64_t, 1>;

template <typename T, typename Step = int64_t>
struct Vector {
  T& operator[](int64_t i) const { return data[i * step]; }
  // For any i.
  uintptr_t AddressAt(uint64_t i) const { return AddressOf(data) + i * step * sizeof(T); }

  T* data;
  Step step = {};
};

template <typename T>
struct Job {
  Vector<const T> x;
  Vector<T> y;
  int64_t n;
  const Plan& plan;
  const Scratch& scratch;
};

// Writes straight to y. If the plan is `marked`, it looks for the hole in a byte for each value, which spares y two of
// its three passes.
template <typename T>
bool InvertDirectly(const Job<T>& job);

// Each thread scatters its share into an int32 copy of its own, and the copies are merged.
template <typename T>
bool InvertByCopies(const Job<T>& job);

// Sorts each segment of x by the cache-sized window of y that its values land in, then writes one window at a time.
template <typename T>
bool InvertByWindows(const Job<T>& job);

// Writes the first `count` cells of y from copies in which a hole is -1. False if all have a hole in one cell.
using Copies = std::array<const int32_t*, kMaxCopies>;
template <typename T>
bool Merge(const Copies& copies, int64_t count, Vector<T> y);

}  // namespace aicpu::lib_impl::invert_permutation
