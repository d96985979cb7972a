// Where CPUs differ in how they best use memory. None of this changes a result.
#pragma once

namespace aicpu::lib_impl {

// Whether a team of this size writes faster with stores that bypass the cache. If not, that holds for the stores of a
// long memcpy too.
bool StreamingPays(int threads);

// Whether a store that misses the first-level cache holds up those behind it, so that a prefetch should go before it.
bool StoreMissesQueueUp();

// Whether the last cache is so slow that one more pass over some data costs about as much as random access to it.
bool LastCacheIsSlow();

}  // namespace aicpu::lib_impl
