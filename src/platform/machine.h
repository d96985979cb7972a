// All that plans know of the CPU. None of it changes a result, so any machine's plans can run on any CPU.
#pragma once

#include <climits>

#include "base/arithmetic.h"
#include "platform/isa.h"

namespace aicpu::lib_impl {

// The sizes that plans count on. They are not read from the CPU, as a virtual machine reports its whole host's caches.
struct Caches {
  int64_t first_level = 32 * kKiB;
  int64_t own = 512 * kKiB;  // what a core keeps close: the second level of current server cores is this or more
  int64_t share = 4 * kMiB;  // what each of several threads can keep in the last cache
  int64_t last = 16 * kMiB;  // what one call can
};

struct Machine {
  Isa isa;
  // The least team that writes faster with stores that bypass the cache.
  int threads_to_stream = 1;
  // Whether a long memcpy loses to a loop that fetches the lines that it writes.
  bool memcpy_is_slow = false;
  // Whether a store that misses the first-level cache holds up those behind it.
  bool store_misses_queue_up = false;
  // Whether one more pass over data in the last cache costs about as much as random access to it.
  bool last_cache_is_slow = false;
  Caches caches = {};

  constexpr bool StreamingPays(int threads) const { return threads >= threads_to_stream; }

  // Whether stores that are scattered over so many bytes should fetch their lines ahead.
  constexpr bool WorthFetchingStores(int64_t bytes) const {
    return bytes > caches.first_level && (bytes > caches.share || store_misses_queue_up);
  }
};

// A Skylake server core has few streaming stores in flight, and is a third faster if it fetches the lines that it
// writes. The reads that this adds should start to cost with more than a thread for each of its six memory channels.
inline constexpr Machine kSkylakeServer = {Isa::kAvx2, /*threads_to_stream=*/7, /*memcpy_is_slow=*/true,
                                           /*store_misses_queue_up=*/true, /*last_cache_is_slow=*/true};
inline constexpr Machine kOtherIntel = {Isa::kAvx512, /*threads_to_stream=*/1, /*memcpy_is_slow=*/false,
                                        /*store_misses_queue_up=*/true};
inline constexpr Machine kZen = {Isa::kAvx512};
// NEON has no streaming stores.
inline constexpr Machine kArm = {Isa::kNeon, /*threads_to_stream=*/INT_MAX};

// The kind that this CPU is closest to, with the instruction set that is active.
Machine ThisMachine();

// For tests: later calls take this CPU for `machine`, which is borrowed. Null ends that.
void PretendMachine(const Machine* machine);

}  // namespace aicpu::lib_impl
