// Each strategy sets y[x[i]] = i, and returns whether x is a permutation of [0, n). All look for a hole, as n values
// in range that leave none can have no duplicate.
#pragma once

#include <cstdint>

#include "runtime/workers.h"

namespace aicpu::lib_impl::invert_permutation {

// Writes straight to y. For a y that fits in cache, or an x whose neighbours land near each other.
template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, const Workers& team);

// The same, but looks for the hole in a byte for each value, which spares a large y two of its three trips to memory.
bool InvertAndMark(const int64_t* x, int64_t n, int64_t* y, const Workers& team);

// Sorts the values by the cache-sized window of y that they land in, then writes one window at a time.
// For n up to 2^32.
template <typename T>
bool InvertByWindows(const T* x, int64_t n, T* y, const Workers& team);

}  // namespace aicpu::lib_impl::invert_permutation
