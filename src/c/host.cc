#include "host.h"

#include <algorithm>
#include <cstring>

#include "aicpu/errors.h"
#include "boundary.h"

namespace aicpu::c {

LentHost::LentHost(const char* op, const AicpuHost* host) : op_(op) {
  if (host == nullptr) return;
  // The caller may have been built with another release's AicpuHost. Fields that it lacks stay 0, and extra ones are
  // ignored.
  const size_t size = host->struct_size;
  if (size == 0 || size % alignof(AicpuHost) != 0) {
    throw Refusal{"the host's struct_size is " + std::to_string(size) + ", but must be sizeof(AicpuHost)"};
  }
  std::memcpy(&host_, host, std::min(size, sizeof host_));
  if (host_.threads < 0)
    throw Refusal{"the host's threads is " + std::to_string(host_.threads) + ", which is negative"};
}

CallOptions LentHost::options() {
  CallOptions options;
  if (host_.run != nullptr || host_.threads == 1) options.executor = this;
  if (host_.allocate != nullptr) options.scratch_memory = this;
  options.scratch_limit = host_.scratch_limit;
  return options;
}

int LentHost::NumThreads() const { return host_.threads > 0 ? host_.threads : GetNumThreads(); }

void LentHost::Run(int tasks, const std::function<void(int)>& task) {
  if (host_.run == nullptr) return;  // the library runs any unrun task on the calling thread
  using Task = std::function<void(int)>;
  const auto call = [](void* work, int32_t index) { (*static_cast<const Task*>(work))(index); };
  host_.run(host_.user, tasks, call, const_cast<Task*>(&task));
}

void* LentHost::do_allocate(size_t bytes, size_t alignment) {
  void* memory = host_.allocate(host_.user, bytes, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  if (reinterpret_cast<uintptr_t>(memory) % alignment != 0) {
    do_deallocate(memory, bytes, alignment);
    ReportError(op_ +
                (": out of memory: what the host's allocate gave is not aligned to " + std::to_string(alignment)));
    throw std::bad_alloc();
  }
  return memory;
}

void LentHost::do_deallocate(void* memory, size_t bytes, size_t /*alignment*/) {
  if (host_.release != nullptr) host_.release(host_.user, memory, bytes);
}

}  // namespace aicpu::c
