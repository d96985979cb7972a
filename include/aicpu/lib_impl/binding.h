// The Python extension's form of OpCall.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "aicpu/aicpu.h"

namespace aicpu::lib_impl {

struct BorrowedTensor {
  DataType dtype;
  void* data;  // element [0, ..., 0]
  size_t rank;
  const int64_t* dims;
  const int64_t* strides;  // in elements; null if it is dense
};

struct BorrowedAttr {
  std::string_view name;
  Attribute::Value value;
  const AttrValue* other = nullptr;  // takes the place of `value`, for the kinds that it cannot hold
};

struct BorrowedCall {
  std::string_view op;
  const BorrowedTensor* inputs = nullptr;
  size_t input_count = 0;
  const BorrowedTensor* outputs = nullptr;
  size_t output_count = 0;  // inference reads only this, and only for an op that has a dynamic output
  const BorrowedAttr* attrs = nullptr;
  size_t attr_count = 0;
  CallOptions options = {};
};

// Takes what inference finds: the number of outputs, and then each of them. An unknown rank is the dims {-2}.
class SpecSink {
 public:
  virtual void SetCount(size_t count) = 0;
  virtual void Set(size_t output, DataType dtype, const int64_t* dims, size_t rank) = 0;

 protected:
  ~SpecSink() = default;
};

inline uint32_t ServeBorrowed(const BorrowedCall& call, bool infers, SpecSink* sink) {
  const auto views = [](const BorrowedTensor* tensors, size_t count) {
    std::vector<TensorView> list;
    for (const auto& [dtype, data, rank, dims, strides] : aicpu::Span<BorrowedTensor>(tensors, count)) {
      list.push_back({dtype, data, {dims, rank}, {strides, strides != nullptr ? rank : 0}});
    }
    return list;
  };
  const std::vector<TensorView> inputs = views(call.inputs, call.input_count);
  const std::vector<TensorView> outputs = views(call.outputs, infers ? 0 : call.output_count);
  std::vector<Attribute> attrs;
  for (const auto& [name, value, other] : aicpu::Span<BorrowedAttr>(call.attrs, call.attr_count)) {
    attrs.emplace_back(std::string(name), other != nullptr ? ValueOf(*other) : value);
  }
  size_t count = 0;
  const auto tell = [&](DataType dtype, aicpu::Span<int64_t> dims) {
    if (sink == nullptr) return;
    sink->SetCount(++count);
    sink->Set(count - 1, dtype, dims.data(), dims.size());
  };
  const aicpu::OpCall whole{call.op, inputs, outputs, attrs, call.options};
  return infers ? whole.Infer(tell, call.output_count) : whole.Run(tell);
}

inline uint32_t RunBorrowed(const BorrowedCall& call, SpecSink* sink = nullptr) {
  return ServeBorrowed(call, false, sink);
}
inline uint32_t InferBorrowed(const BorrowedCall& call, SpecSink& sink) { return ServeBorrowed(call, true, &sink); }

inline void WatchKernels(void (*watcher)(const std::string& op, bool is_first)) {
  CpuKernelRegister::Instance().WatchKernels(watcher);
}

}  // namespace aicpu::lib_impl
