// What the public handles hold, and the one door through which the library reaches it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/context.h"
#include "aicpu/node_def.h"
#include "aicpu/run_op.h"

// A nested type would otherwise be exported with its class.
#define AICPU_HIDDEN __attribute__((visibility("hidden")))

namespace aicpu {

struct AICPU_HIDDEN TensorShape::State {
  std::vector<int64_t> dims;
  Format format = FORMAT_NCHW;
};

struct AICPU_HIDDEN Tensor::State {
  void* data = nullptr;
  uint64_t data_size = 0;
  DataType dtype = DT_FLOAT;
  std::shared_ptr<TensorShape> shape;
  std::string name;
};

struct AICPU_HIDDEN AttrValue::State {
  Attribute::Value value;
};

namespace lib_impl {

struct Node {
  std::string op;
  std::vector<std::shared_ptr<Tensor>> inputs;
  std::vector<std::shared_ptr<Tensor>> outputs;
  std::map<std::string, std::shared_ptr<AttrValue>, std::less<>> attrs;
};

}  // namespace lib_impl

struct AICPU_HIDDEN NodeDef::State : lib_impl::Node {};
struct AICPU_HIDDEN CpuKernelContext::State : lib_impl::Node {};

// Where a context's shards run. CANN fixes the name, so it cannot be nested.
class Device {
 public:
  DeviceType type = HOST;
  Executor* executor = nullptr;
};

namespace lib_impl {

struct Access {
  template <typename Handle>
  static auto& StateOf(const Handle& handle) {
    return *handle.state_;
  }

  static std::vector<int64_t>& DimsOf(const Tensor& tensor) { return StateOf(*StateOf(tensor).shape).dims; }
  static const Device* DeviceOf(const CpuKernelContext& ctx) { return ctx.device_.get(); }

  template <typename Handle>
  static std::shared_ptr<Handle> Make() {
    return std::make_shared<Handle>(Handle(std::make_shared<typename Handle::State>()));
  }

  static std::shared_ptr<AttrValue> MakeAttr(Attribute::Value value) {
    std::shared_ptr<AttrValue> attr(new AttrValue);
    attr->state_->value = std::move(value);
    return attr;
  }
};

}  // namespace lib_impl
}  // namespace aicpu
