#include "platform/machine.h"

#include <atomic>

namespace aicpu::lib_impl {
namespace {

const Machine* DetectKind() {
#if defined(__x86_64__)
  __builtin_cpu_init();  // static constructors may run ops
  // Skylake, Cascade Lake and Cooper Lake. GCC 9 has no name for the last.
  if (__builtin_cpu_is("intel") && __builtin_cpu_supports("avx512bw") && !__builtin_cpu_supports("avx512vbmi")) {
    return &kSkylakeServer;
  }
  return __builtin_cpu_is("intel") ? &kOtherIntel : &kZen;
#else
  return &kArm;
#endif
}

std::atomic<const Machine*> known_kind{nullptr};

}  // namespace

Machine ThisMachine() {
  const Machine* kind = known_kind.load(std::memory_order_acquire);
  if (kind == nullptr) known_kind = kind = DetectKind();
  Machine machine = *kind;
  machine.isa = ActiveIsa();
  return machine;
}

void PretendMachine(const Machine* machine) { known_kind = machine; }

}  // namespace aicpu::lib_impl
