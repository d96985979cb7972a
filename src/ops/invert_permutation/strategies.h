// Each strategy sets y[x[i]] = i, and returns whether x is a permutation of [0, n). All look for a hole, as n values
// in range that leave none can have no duplicate.
#pragma once

#include <cstdint>

#include "ops/invert_permutation/plan.h"

namespace aicpu::lib_impl::invert_permutation {

template <typename T>
struct Job {
  const T* x;
  int64_t x_step;
  T* y;
  int64_t y_step;  // 1 but in InvertStrided
  int64_t n;
  const Plan& plan;
  const Scratch& scratch;
};

// Writes straight to y.
template <typename T>
bool InvertDirectly(const Job<T>& job);

// The same for a y with a stride.
template <typename T>
bool InvertStrided(const Job<T>& job);

// Writes straight to y, but looks for the hole in a byte for each value, which spares a large y two of its three trips
// to memory.
template <typename T>
bool InvertAndMark(const Job<T>& job);

// Each thread scatters its share into an int32 copy of its own, and the copies are merged.
template <typename T>
bool InvertByCopies(const Job<T>& job);

// Sorts the values by the cache-sized window of y that they land in, then writes one window at a time.
// For n up to 2^32.
template <typename T>
bool InvertByWindows(const Job<T>& job);

}  // namespace aicpu::lib_impl::invert_permutation
