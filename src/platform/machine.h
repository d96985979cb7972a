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
  int64_t last = 16 * kMiB;  // what one call can keep in the last cache
  int64_t first_level_ways = 8;
};

// What the steps of a loop cost one core, in nanoseconds, as measured on a Zen 3. Strategies price themselves in these
// terms. Only the ratios matter, so they serve for other CPUs too.
struct Costs {
  double wake_thread = 2000;  // handing out work to a team, and waiting for its last thread
  double step = 0.45;  // a turn of a scalar loop that loads an index and stores a value, in the first-level cache

  // What one of many independent accesses adds to its step, by the level that serves it.
  double own_access = 0.3;
  double last_access = 1.2;
  double memory_access = 7;

  // Reading or writing a byte in order, by the level that serves it.
  double own_byte = 0.012;
  double last_byte = 0.02;
  double memory_byte = 0.06;
  double streamed_byte = 0.045;  // a write to memory that bypasses the cache
};

struct Machine {
  Isa isa;
  // The least team that writes faster with stores that bypass the cache.
  int threads_to_stream = 1;
  // Whether a long memcpy loses to a loop that prefetches the lines that it writes.
  bool memcpy_is_slow = false;
  // Whether a store that misses the first-level cache holds up those behind it.
  bool store_misses_queue_up = false;
  // Whether one more pass over data in the last cache costs about as much as random access to it.
  bool last_cache_is_slow = false;
  Caches caches = {};
  Costs costs = {};

  // What a random access within so many bytes adds to its step. Each level serves the share of them that it holds, so
  // the time has no jump where the bytes outgrow a cache.
  double AccessTime(int64_t within) const {
    return costs.own_access * ShareBeyond(caches.first_level, within) +
           (costs.last_access - costs.own_access) * ShareBeyond(caches.own, within) +
           (costs.memory_access - costs.last_access) * ShareBeyond(caches.last, within);
  }

  // The time to read or write `bytes` in order, in a call that passes over `traffic` bytes in all.
  double PassTime(double bytes, int64_t traffic) const {
    return bytes * (costs.own_byte + (costs.last_byte - costs.own_byte) * ShareBeyond(caches.own, traffic) +
                    (costs.memory_byte - costs.last_byte) * ShareBeyond(caches.last, traffic));
  }

  // The share of so many bytes that a cache of this size cannot hold.
  static double ShareBeyond(int64_t cache, int64_t bytes) {
    return bytes <= cache ? 0 : 1 - static_cast<double>(cache) / static_cast<double>(bytes);
  }

  // How much of an output a team should try to keep in the last cache. One core streams about as fast as it writes
  // there. Several share the memory's speed, and so do better to bet on all of that cache, which is usually twice what
  // plans count on.
  constexpr int64_t LastCacheOf(int threads) const { return caches.last * (threads > 1 ? 2 : 1); }

  constexpr bool StreamingPays(int threads) const { return threads >= threads_to_stream; }

  // Whether stores that are scattered over so many bytes should prefetch their lines.
  constexpr bool WorthPrefetchingStores(int64_t bytes) const {
    return bytes > caches.first_level && (bytes > caches.share || store_misses_queue_up);
  }
};

// A Skylake server core has few streaming stores in flight, and is a third faster if it prefetches the lines that it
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
