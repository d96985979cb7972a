// What the public handles hold, and Access, the one friend through which the library reaches it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/attribute.h"
#include "aicpu/kernel.h"
#include "aicpu/node_def.h"
#include "api/calls/kept_call.h"

namespace aicpu {

struct AICPU_HIDDEN TensorShape::State {
  std::vector<int64_t> dims;
  lib_impl::Revision revision;
  Format format = FORMAT_NCHW;
  bool unknown_rank = false;
};

struct AICPU_HIDDEN Tensor::State {
  void* data = nullptr;
  uint64_t data_size = 0;
  lib_impl::Revision revision;
  DataType dtype = DT_FLOAT;
  std::shared_ptr<TensorShape> shape;
  std::string name;
};

struct AICPU_HIDDEN AttrValue::State {
  Attribute::Value value;
  lib_impl::Revision revision;
  // If set, a getter of another kind converts the value exactly, or else fails `call` with a message that has `name`.
  lib_impl::CallScope* call = nullptr;
  std::string_view name;
};

namespace lib_impl {

struct Node {
  std::string op;
  std::vector<std::shared_ptr<Tensor>> inputs;
  std::vector<std::shared_ptr<Tensor>> outputs;
  std::map<std::string, std::shared_ptr<AttrValue>, std::less<>> attrs;
  Revision revision{std::make_shared<std::atomic<uint64_t>>(0)};
};

}  // namespace lib_impl

struct AICPU_HIDDEN NodeDef::State : lib_impl::Node {};

struct AICPU_HIDDEN CpuKernelContext::State : lib_impl::Node {
  lib_impl::KeptCall kept_call;
};

// Where a context's shards run. CANN fixes the name, so it cannot be nested.
class Device : public lib_impl::Host {};

namespace lib_impl {

struct Access {
  template <typename Handle>
  static auto& StateOf(const Handle& handle) {
    return *handle.state_;
  }

  static const std::vector<int64_t>& DimsOf(const Tensor& tensor) { return StateOf(*StateOf(tensor).shape).dims; }
  static Device* DeviceOf(const CpuKernelContext& ctx) { return ctx.device_.get(); }

  template <typename Handle>
  static std::shared_ptr<Handle> Make() {
    return std::make_shared<Handle>(Handle(std::make_shared<typename Handle::State>()));
  }

  static std::shared_ptr<AttrValue> MakeAttr() { return std::shared_ptr<AttrValue>(new AttrValue); }
};

// CANN's tests can take a context's device away.
inline const Host& HostOf(const CpuKernelContext& ctx) {
  if (Access::DeviceOf(ctx) == nullptr) Fail(ErrorKind::kOther, {"the context has no device"});
  return *Access::DeviceOf(ctx);
}

}  // namespace lib_impl
}  // namespace aicpu
