#include "lent.h"

#include <cstring>

namespace aicpu::onnxruntime {

// The runtime does not tell how many threads it has. However few they are, they take all of the tasks.
int Lent::NumThreads() const { return GetNumThreads(); }

void Lent::Run(int tasks, const std::function<void(int)>& task) {
  using Task = std::function<void(int)>;
  const auto call = [](void* work, size_t index) { (*static_cast<const Task*>(work))(static_cast<int>(index)); };
  context_.ParallelFor(call, tasks, /*num_batch=*/0, const_cast<Task*>(&task));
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
