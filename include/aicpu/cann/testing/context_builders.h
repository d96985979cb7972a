// What the builders of inference contexts share.
#pragma once

#include "aicpu/cann/register/op_impl_registry.h"

namespace gert {

// Owns a context, which stays where it is when the holder moves.
template <typename Context>
class ContextHolder {
 public:
  ContextHolder() = default;
  explicit ContextHolder(std::unique_ptr<Context> context) : context_(std::move(context)) {}

  Context* GetContext() const { return context_.get(); }

 private:
  std::unique_ptr<Context> context_;
};

template <typename Builder>
class OpContextBuilderBase {
 public:
  OpContextBuilderBase() = default;
  OpContextBuilderBase(const OpContextBuilderBase&) = default;
  OpContextBuilderBase& operator=(const OpContextBuilderBase&) = default;
  virtual ~OpContextBuilderBase() = default;

  Builder& OpType(const ge::AscendString& type) {
    node_.type = type.GetString();
    return Self();
  }
  Builder& OpName(const ge::AscendString& name) {
    node_.name = name.GetString();
    return Self();
  }

  // How many tensors each port has.
  Builder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs) {
    input_counts_ = inputs;
    output_counts_ = outputs;
    return Self();
  }
  // One for each, unless counts were given before.
  Builder& IONum(size_t inputs, size_t outputs) {
    if (!input_counts_.empty() || !output_counts_.empty()) return Self();
    return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
  }

  Builder& AppendAttr(bool value) { return Append(value); }
  Builder& AppendAttr(int64_t value) { return Append(value); }
  Builder& AppendAttr(float value) { return Append(value); }
  Builder& AppendAttr(const char* value) { return Append(ge::AscendString(value)); }
  Builder& AppendAttr(const ge::AscendString& value) { return Append(value); }
  Builder& AppendAttr(const std::vector<bool>& value) { return Append(value); }
  Builder& AppendAttr(const std::vector<int64_t>& value) { return Append(value); }
  Builder& AppendAttr(const std::vector<float>& value) { return Append(value); }
  Builder& AppendAttr(const std::vector<ge::AscendString>& value) { return Append(value); }
  Builder& AppendAttr(const std::vector<std::vector<int64_t>>& value) { return Append(value); }

 protected:
  using InputDesc = std::shared_ptr<const CompileTimeTensorDesc>;

  Builder& DescribeInput(size_t index, InputDesc desc) {
    input_descs_[index] = std::move(desc);
    return Self();
  }

  // The desc is read only if a rule asks for it, as `tensor` may be no more than a Shape.
  void DescribeInputBy(size_t index, const Tensor* tensor) {
    DescribeInput(index, InputDesc(InputDesc(), static_cast<const CompileTimeTensorDesc*>(tensor)));
  }

  Builder& DescribeOutput(size_t index, ge::DataType dtype, ge::Format origin, ge::Format storage) {
    output_descs_[index] = {dtype, {origin, storage, {}}};
    return Self();
  }

  size_t CountInputs() const { return std::accumulate(input_counts_.begin(), input_counts_.end(), size_t{0}); }

  template <typename Context>
  ContextHolder<Context> BuildWith(const std::vector<void*>& inputs) const {
    if (node_.type.empty() || node_.name.empty() || input_counts_.empty() || output_counts_.empty()) return {};
    ComputeNodeInfo node = node_;
    for (uint32_t count : input_counts_) {
      node.input_ports.emplace_back(node.input_descs.size(), count);
      node.input_descs.resize(node.input_descs.size() + count,
                              std::make_shared<CompileTimeTensorDesc>(ge::DT_UNDEFINED, StorageFormat()));
    }
    node.output_descs.resize(std::accumulate(output_counts_.begin(), output_counts_.end(), size_t{0}),
                             {ge::DT_MAX, {}});
    for (const auto& [index, desc] : input_descs_) {
      if (index < node.input_descs.size() && desc != nullptr) node.input_descs[index] = desc;
    }
    for (const auto& [index, desc] : output_descs_) {
      if (index < node.output_descs.size()) node.output_descs[index] = desc;
    }
    return ContextHolder<Context>(std::make_unique<Context>(std::move(node), inputs));
  }

 private:
  Builder& Self() { return static_cast<Builder&>(*this); }

  template <typename T>
  Builder& Append(const T& value) {
    node_.attrs.Append(*aicpu::lib_impl::AttrOf(value));
    return Self();
  }

  ComputeNodeInfo node_;
  std::vector<uint32_t> input_counts_;
  std::vector<uint32_t> output_counts_;
  std::map<size_t, InputDesc> input_descs_;
  std::map<size_t, CompileTimeTensorDesc> output_descs_;
};

// Build() gives a null context unless there is a type, a name, an input port and an output port. A desc whose index is
// out of range is ignored. Inputs are borrowed, and each takes one index, whatever the counts say.

class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {
 public:
  OpInferShapeContextBuilder& InputTensors(const std::vector<Tensor*>& tensors) {
    borrowed_.assign(tensors.begin(), tensors.end());
    for (size_t i = 0; i < tensors.size(); ++i) DescribeInputBy(i, tensors[i]);
    return *this;
  }

  OpInferShapeContextBuilder& OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin, ge::Format storage,
                                               const ExpandDimsType& /*padding*/ = {}) {
    return DescribeOutput(index, dtype, origin, storage);
  }

  ContextHolder<InferShapeContext> Build() const { return BuildWith<InferShapeContext>(borrowed_); }

 private:
  std::vector<void*> borrowed_;
};

class OpInferShapeRangeContextBuilder : public OpContextBuilderBase<OpInferShapeRangeContextBuilder> {
 public:
  OpInferShapeRangeContextBuilder& InputTensorsRange(const std::vector<Range<Tensor>*>& ranges) {
    borrowed_.assign(ranges.begin(), ranges.end());
    for (size_t i = 0; i < ranges.size(); ++i) DescribeInputBy(i, ranges[i] != nullptr ? ranges[i]->GetMax() : nullptr);
    return *this;
  }

  OpInferShapeRangeContextBuilder& OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin,
                                                    ge::Format storage, const ExpandDimsType& /*padding*/ = {}) {
    return DescribeOutput(index, dtype, origin, storage);
  }

  ContextHolder<InferShapeRangeContext> Build() const { return BuildWith<InferShapeRangeContext>(borrowed_); }

 private:
  std::vector<void*> borrowed_;
};

class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {
 public:
  OpInferDataTypeContextBuilder& InputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin,
                                                 ge::Format storage, const ExpandDimsType& padding = {}) {
    return DescribeInput(index,
                         std::make_shared<CompileTimeTensorDesc>(dtype, StorageFormat(origin, storage, padding)));
  }

  OpInferDataTypeContextBuilder& OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage,
                                                  const ExpandDimsType& /*padding*/ = {}) {
    return DescribeOutput(index, ge::DT_MAX, origin, storage);
  }

  ContextHolder<InferDataTypeContext> Build() const {
    static char present;  // this context only asks whether an input is null
    return BuildWith<InferDataTypeContext>(std::vector<void*>(CountInputs(), &present));
  }
};

// Tiling is the accelerator's. The repositories' test support names these, and inference tests never build them.
class TilingContext {};
class TilingParseContext {};
class TensorV2 {};
class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {};
class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {};

}  // namespace gert
