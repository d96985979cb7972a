// The runtime's threads and arena, as a call borrows them.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <atomic>

#include "aicpu/call_options.h"

namespace aicpu::onnxruntime {

class Lent final : private Executor, private std::pmr::memory_resource {
 public:
  // `threads_seen` outlives the call: it is the most tasks that have ever run at once.
  Lent(Ort::KernelContext context, OrtAllocator* arena, std::atomic<int>& threads_seen)
      : context_(context), arena_(arena), threads_seen_(threads_seen) {}

  CallOptions options() { return {this, this}; }

 private:
  int NumThreads() const override;
  void Run(int tasks, const std::function<void(int)>& task) override;

  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Ort::KernelContext context_;
  OrtAllocator* arena_;
  std::atomic<int>& threads_seen_;
};

}  // namespace aicpu::onnxruntime
