#pragma once

#include <onnxruntime_cxx_api.h>

#include <atomic>
#include <string>

namespace aicpu::onnxruntime {

// One node. Its members throw an Ort::Exception.
class ScatterElements {
 public:
  explicit ScatterElements(Ort::ConstKernelInfo info);

  void Compute(Ort::KernelContext context) const;

 private:
  int64_t axis_;
  std::string reduction_ = "none";
  Ort::Allocator arena_{nullptr};
  mutable std::atomic<int> threads_seen_{0};
};

}  // namespace aicpu::onnxruntime
