// The kinds of machine whose plans the tests run, on whatever CPU they have.
#pragma once

#include <string>
#include <vector>

#include "aicpu/threads.h"
#include "platform/machine.h"

namespace aicpu::test {

// Its caches are so small that modest tensors take the strategies for large ones.
inline constexpr lib_impl::Machine kSmallCaches = {
    lib_impl::Isa::kAvx2,           /*threads_to_stream=*/1,      /*memcpy_is_slow=*/true,
    /*store_misses_queue_up=*/true, /*last_cache_is_slow=*/false, {4 << 10, 16 << 10, 256 << 10, 512 << 10}};

// Its threads cost so little, and its caches hold so little, that calls on a few thousand elements split and stream.
inline constexpr lib_impl::Machine kTinyCaches = [] {
  lib_impl::Machine machine = kSmallCaches;
  machine.caches.share = machine.caches.last = 32 << 10;
  machine.costs.wake_thread = 20;
  return machine;
}();

// With still less, a call on a few hundred elements takes every path that a scatter has for large calls.
inline constexpr lib_impl::Machine kNoCaches = [] {
  lib_impl::Machine machine = kTinyCaches;
  machine.caches = {256, 1 << 10, 1 << 10, 2 << 10};
  machine.costs.streamed_byte = 0;
  return machine;
}();

struct NamedMachine {
  const char* name;
  const lib_impl::Machine* machine;
};

inline constexpr NamedMachine kSkylake = {"Skylake", &lib_impl::kSkylakeServer};
inline constexpr NamedMachine kZen = {"Zen", &lib_impl::kZen};
inline constexpr NamedMachine kArm = {"Arm", &lib_impl::kArm};
inline constexpr NamedMachine kSmall = {"small caches", &kSmallCaches};
inline constexpr NamedMachine kTiny = {"tiny caches", &kTinyCaches};
inline constexpr NamedMachine kUncached = {"hardly any cache", &kNoCaches};
inline constexpr NamedMachine kMachines[] = {kSkylake, kZen, kArm, kSmall};

struct Setting {
  NamedMachine kind;
  int threads;

  // Returns its description.
  std::string Apply() const {
    lib_impl::PretendMachine(kind.machine);
    SetNumThreads(threads);
    return std::string(kind.name) + ", " + std::to_string(threads) + " threads";
  }
};

using Settings = std::vector<Setting>;

}  // namespace aicpu::test
