// PyTorch's own threads. They spin after each of its ops, so inside a model a pool of ours would find no free core.
#pragma once

#include <cstdint>
#include <functional>

#include "aicpu/threads.h"

namespace aicpu::torch {

// Finds two functions of PyTorch's stable C ABI through `library`, the path of torch._C. It must come first.
void BindThreads(const char* library);

// The threads that torch.set_num_threads sets.
Executor& TorchThreads();

// Calls body(begin, end) on parts of [0, count), each with enough bytes to be worth a thread. `body` must not throw.
void ParallelFor(int64_t count, int64_t bytes_per_item, const std::function<void(int64_t, int64_t)>& body);

}  // namespace aicpu::torch
