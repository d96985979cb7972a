#include "threads.h"

#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>
#include <string>

namespace aicpu::torch {
namespace {

using Body = std::function<void(int64_t, int64_t)>;

// As torch/csrc/stable/c/shim.h declares them. Both return 0 on success.
int32_t (*torch_get_num_threads)(uint32_t* count);
int32_t (*torch_parallel_for)(int64_t begin, int64_t end, int64_t grain, void (*body)(int64_t, int64_t, void*),
                              void* context);

template <typename Function>
void Find(void* library, const char* name, Function*& function) {
  function = library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) throw std::runtime_error(std::string("this PyTorch does not export ") + name);
}

void RunInParts(int64_t count, int64_t grain, const Body& body) {
  const auto run_part = [](int64_t begin, int64_t end, void* context) { (*static_cast<Body*>(context))(begin, end); };
  if (torch_parallel_for(0, count, grain, run_part, const_cast<Body*>(&body)) != 0) {
    throw std::runtime_error("torch_parallel_for failed");
  }
}

class TorchExecutor : public Executor {
 public:
  int NumThreads() const override {
    uint32_t count = 1;
    torch_get_num_threads(&count);
    return static_cast<int>(count);
  }

  void Run(int tasks, const std::function<void(int)>& task) override {
    RunInParts(tasks, 1, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) task(static_cast<int>(i));
    });
  }
};

}  // namespace

void BindThreads(const char* library) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_NOLOAD);
  Find(handle, "torch_get_num_threads", torch_get_num_threads);
  Find(handle, "torch_parallel_for", torch_parallel_for);
}

Executor& TorchThreads() {
  static TorchExecutor executor;
  return executor;
}

void ParallelFor(int64_t count, int64_t bytes_per_item, const Body& body) {
  constexpr int64_t kBytesPerThread = 64 << 10;
  constexpr int64_t kLeastBytesPerItem = 16;  // a narrower item takes no less time
  RunInParts(count, std::max<int64_t>(kBytesPerThread / std::max(bytes_per_item, kLeastBytesPerItem), 1), body);
}

}  // namespace aicpu::torch
