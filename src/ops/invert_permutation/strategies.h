// Each strategy sets y[x[i]] = i, and returns whether x is a permutation of [0, n). All look for a hole, as n values
// in range that leave none can have no duplicate.
#pragma once

#include <cstdint>

#include "threads/team.h"

namespace aicpu::lib_impl::invert_permutation {

// How the values land in y, which decides the order in which they are best placed.
struct Landing {
  bool far = false;    // so far apart that each cell is fetched ahead
  int64_t period = 0;  // if not 0, x[i + period] lands beside x[i], as in a transposition
};

// Writes straight to y.
template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, Landing landing, const Team& team);

// The same, but looks for the hole in a byte for each value, which spares a large y two of its three trips to memory.
bool InvertAndMark(const int64_t* x, int64_t n, int64_t* y, const Team& team);

// Threads that scatter into one cached y would spend their time taking its lines from each other. Here each scatters
// its share into an int32 copy of its own, and the copies are merged.
inline constexpr int kMaxCopies = 3;  // merging more costs what they save
template <typename T>
bool InvertByCopies(const T* x, int64_t n, T* y, const Team& team);

// Sorts the values by the cache-sized window of y that they land in, then writes one window at a time.
// For n up to 2^32.
template <typename T>
bool InvertByWindows(const T* x, int64_t n, T* y, const Team& team);

}  // namespace aicpu::lib_impl::invert_permutation
