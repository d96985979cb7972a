#include "lent.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace aicpu::onnxruntime {

// The runtime does not tell how many threads it has, and a plan for far too many repeats work. So a node first plans
// for every CPU, and then for twice as many threads as it has seen, which leaves room for more to show up. The size of
// the library's own pool, which OMP_NUM_THREADS can set, says nothing of the runtime's.
int Lent::NumThreads() const {
  static const int kCpus = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
  const int seen = threads_seen_;
  return seen == 0 ? kCpus : std::min(2 * seen, kCpus);
}

void Lent::Run(int tasks, const std::function<void(int)>& task) {
  std::atomic<int> running{0};
  auto counted = [&](size_t index) {
    const int now = ++running;
    for (int seen = threads_seen_; seen < now && !threads_seen_.compare_exchange_weak(seen, now);) continue;
    task(static_cast<int>(index));
    --running;
  };
  const auto call = [](void* work, size_t index) { (*static_cast<decltype(counted)*>(work))(index); };
  context_.ParallelFor(call, tasks, /*num_batch=*/0, &counted);
}

// An allocator that the application registered may have any alignment. The start of its block is kept before ours.
void* Lent::do_allocate(size_t bytes, size_t alignment) {
  void* block = arena_->Alloc(arena_, sizeof block + alignment + bytes);
  if (block == nullptr) throw std::bad_alloc();
  char* memory = static_cast<char*>(block) + sizeof block;
  memory += -reinterpret_cast<uintptr_t>(memory) % alignment;
  std::memcpy(memory - sizeof block, &block, sizeof block);
  return memory;
}

void Lent::do_deallocate(void* memory, size_t /*bytes*/, size_t /*alignment*/) {
  void* block = nullptr;
  std::memcpy(&block, static_cast<char*>(memory) - sizeof block, sizeof block);
  arena_->Free(arena_, block);
}

}  // namespace aicpu::onnxruntime
