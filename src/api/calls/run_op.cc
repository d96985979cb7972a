// The entry points that take an op's name: OpCall, and RunOp and its kin, which wrap it.
#include "aicpu/run_op.h"

#include <algorithm>

#include "api/calls/staged_tensors.h"
#include "api/calls/user_call.h"
#include "api/registry/lookup.h"

namespace aicpu {
namespace lib_impl {
namespace {

class CallArguments final : public Arguments {
 public:
  CallArguments(const OpCall& call, Leniency leniency, size_t output_count)
      : call_(call), leniency_(leniency), output_count_(output_count) {}

  size_t input_count() const override { return call_.inputs.size(); }
  size_t output_count() const override { return output_count_; }
  View input(size_t i) const override { return ViewOf(call_.inputs[i]); }
  View output(size_t i) const override { return ViewOf(call_.outputs[i]); }
  Leniency leniency() const override { return leniency_; }

  void ForEachAttr(AttrVisitor visit) const override {
    for (const Attribute& attr : call_.attrs) visit(attr.name, attr.value);
  }

 private:
  const OpCall& call_;
  Leniency leniency_;
  size_t output_count_;
};

void RefuseRepeatedAttrs(Span<Attribute> attrs) {
  // Names of different lengths differ, which spares most calls the sort.
  uint64_t lengths = 0;
  for (const Attribute& attr : attrs) lengths |= uint64_t{1} << attr.name.size() % 64;
  if (static_cast<size_t>(__builtin_popcountll(lengths)) == attrs.size()) return;

  SmallArray<std::string_view, 8> names(attrs.size());
  for (size_t i = 0; i < attrs.size(); ++i) names[i] = attrs[i].name;
  std::sort(names.begin(), names.end());
  const std::string_view* repeated = std::adjacent_find(names.begin(), names.end());
  if (repeated != names.end()) Refuse({"attribute ", *repeated, " is given twice"});
}

uint32_t ExecuteBuiltin(const OpCall& op_call, Mode mode, Leniency leniency, const SpecSink& sink) {
  const BuiltinOp& op = RequireBuiltinOp(op_call.op);
  const size_t output_count = mode == Mode::kInfer ? op.schema.outputs.size() : op_call.outputs.size();
  Call call(op, mode, CallArguments(op_call, leniency, output_count));
  call.Execute(Host{op_call.options});
  for (size_t i = 0; i < output_count && sink; ++i) Tell(sink, call.output(i).dtype, call.output(i).dims);
  return KERNEL_STATUS_OK;
}

uint32_t Run(const OpCall& call, Leniency leniency, const SpecSink& written) {
  RefuseRepeatedAttrs(call.attrs);
  if (const KERNEL_CREATOR_FUN* creator = FindUserKernel(call.op)) return RunUserOp(*creator, call, leniency, written);
  return ExecuteBuiltin(call, Mode::kRun, leniency, written);
}

uint32_t Infer(const OpCall& call, Leniency leniency, size_t output_count, const SpecSink& inferred) {
  RefuseRepeatedAttrs(call.attrs);
  if (const ShapeRule* rule = FindUserShapeRule(call.op))
    return InferUserOp(*rule, call, leniency, output_count, inferred);
  return ExecuteBuiltin(call, Mode::kInfer, leniency, inferred);
}

uint32_t BoundScratch(const OpCall& op_call, Leniency leniency, size_t* bytes) {
  if (bytes == nullptr) Refuse({"the bound on scratch has nowhere to go: bytes is null"});
  RefuseRepeatedAttrs(op_call.attrs);
  if (FindUserKernel(op_call.op) != nullptr) {
    *bytes = StagedTensors(op_call, Mode::kBound).scratch_bytes();
  } else {
    Call call(RequireBuiltinOp(op_call.op), Mode::kBound, CallArguments(op_call, leniency, op_call.outputs.size()));
    *bytes = call.BoundScratch(Host{op_call.options});
  }
  return KERNEL_STATUS_OK;
}

// Views of a vector of InputTensors or OutputTensors.
class Views {
 public:
  template <typename Tensors>
  explicit Views(const Tensors& tensors) : views_(tensors.size()) {
    TensorView* view = views_.begin();
    for (const auto& [dtype, data, dims, strides] : tensors) *view++ = {dtype, const_cast<void*>(data), dims, strides};
  }

  const TensorView* data() const { return views_.begin(); }
  size_t size() const { return views_.size(); }

 private:
  SmallArray<TensorView, 5> views_;
};

}  // namespace
}  // namespace lib_impl

using lib_impl::Guarded;
using lib_impl::Leniency;
using lib_impl::Views;

uint32_t OpCall::Run(const SpecSink& written) const noexcept {
  return Guarded(op, [&] { return lib_impl::Run(*this, Leniency::kNone, written); });
}

uint32_t OpCall::Infer(const SpecSink& inferred, size_t output_count) const noexcept {
  return Guarded(op, [&] { return lib_impl::Infer(*this, Leniency::kNone, output_count, inferred); });
}

uint32_t OpCall::InferLargest(const SpecSink& inferred, size_t output_count) const noexcept {
  const lib_impl::ShapeRule* rule = lib_impl::FindLargestShapeRule(op);
  if (rule == nullptr) return Infer(inferred, output_count);
  return Guarded(op, [&] {
    lib_impl::RefuseRepeatedAttrs(attrs);
    return lib_impl::InferUserOp(*rule, *this, Leniency::kNone, output_count, inferred);
  });
}

uint32_t OpCall::ScratchBound(size_t* bytes) const noexcept {
  return Guarded(op, [&] { return lib_impl::BoundScratch(*this, Leniency::kNone, bytes); });
}

uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs, const std::vector<OutputTensor>& outputs,
               const std::vector<Attribute>& attrs, Executor* executor) noexcept {
  return RunOpWith({executor}, op, inputs, outputs, attrs);
}

uint32_t RunOpWith(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                   const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs) noexcept {
  return Guarded(op, [&] {
    return lib_impl::Run({op, Views(inputs), Views(outputs), attrs, options}, Leniency::kFramework, {});
  });
}

uint32_t ScratchBound(const CallOptions& options, std::string_view op, const std::vector<InputTensor>& inputs,
                      const std::vector<OutputTensor>& outputs, const std::vector<Attribute>& attrs,
                      size_t* bytes) noexcept {
  return Guarded(op, [&] {
    return lib_impl::BoundScratch({op, Views(inputs), Views(outputs), attrs, options}, Leniency::kFramework, bytes);
  });
}

uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs, const std::vector<Attribute>& attrs,
                 std::vector<TensorSpec>* outputs, Executor* executor) noexcept {
  std::vector<TensorSpec> specs;
  const auto add = [&](DataType dtype, Span<int64_t> dims) { specs.push_back({dtype, {dims.begin(), dims.end()}}); };
  const uint32_t status = Guarded(op, [&] {
    if (outputs == nullptr) lib_impl::Refuse({"InferOp has nowhere to put its result: outputs is null"});
    return lib_impl::Infer({op, Views(inputs), {}, attrs, {executor}}, Leniency::kFramework, outputs->size(), add);
  });
  if (status == KERNEL_STATUS_OK) *outputs = std::move(specs);
  return status;
}

}  // namespace aicpu
