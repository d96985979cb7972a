// Wraps the callbacks of an AicpuHost as the executor and the memory resource that CallOptions takes.
#pragma once

#include <memory_resource>

#include "aicpu/c_api.h"
#include "aicpu/call_options.h"

namespace aicpu::c {

class LentHost final : private Executor, private std::pmr::memory_resource {
 public:
  // Throws a Refusal if `host`, which may be null, is malformed.
  LentHost(const char* op, const AicpuHost* host);

  CallOptions options();

 private:
  int NumThreads() const override;
  void Run(int tasks, const std::function<void(int)>& task) override;

  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  const char* op_;
  AicpuHost host_ = {};
};

}  // namespace aicpu::c
