// Scatter's inner loops. Decoding turns indices into offsets, so that applying needs to know no geometry.
#pragma once

#include <cstdint>

#include "ops/scatter_elements/reducers.h"
#include "simd/indices.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter_elements {

// With no branch, as signs may be random.
inline int64_t WrapIndex(int64_t index, int64_t length) { return index + (index >> 63 & length); }

// offsets[k] = indices[k] * stride + bases[k], with a negative index counted back from `length`.
// False if an index is outside [-length, length).
bool DecodeIndices(Indices indices, int64_t count, int64_t length, int64_t stride, const int64_t* bases,
                   int64_t* offsets);

inline constexpr int64_t kUpdatesAhead = kReadAhead / sizeof(int64_t);

// Memory that will be read soon. Fetching it between updates keeps memory busy while they run.
struct Upcoming {
  uintptr_t indices;
  int64_t index_width;
  uintptr_t updates;
  int64_t update_width;

  [[gnu::always_inline]] void Fetch(int64_t k) const {
    PrefetchLine(indices + k * index_width);
    PrefetchLine(updates + k * update_width);
  }
};

// Names one mapped line, as a fetch from an unmapped one is slow.
inline Upcoming NothingUpcoming() { return {AddressOf(&kCacheLine), 0, AddressOf(&kCacheLine), 0}; }

// Reduces updates[k] into cells[offsets[k]], in order, and fetches `count` upcoming indices and updates.
using ApplyLoop = void (*)(void* cells, const int64_t* offsets, const void* updates, int64_t count,
                           const Upcoming& upcoming);

// The same for indices that may be offsets already. Stops at the first outside [0, length), and returns how many it
// applied.
using TryApplyLoop = int64_t (*)(void* cells, const void* indices, const void* updates, int64_t count, int64_t length);

struct ApplyLoops {
  ApplyLoop apply;
  TryApplyLoop try_int32;
  TryApplyLoop try_int64;
};
const ApplyLoops& ApplyLoopsFor(DataType dtype, Reduction reduction);
// These also fetch each cell ahead. The other reducers need not, as they load it.
const ApplyLoops& FetchingAssignLoopsFor(DataType dtype);

}  // namespace aicpu::lib_impl::scatter_elements
