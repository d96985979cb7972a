// From a call by name to the contexts that CANN's rules read, and back.
#include "infer.h"

#include "aicpu/cann/log/log.h"
#include "aicpu/errors.h"
#include "aicpu/status.h"
#include "binding.h"
#include "conversions.h"

namespace aicpu::lib_impl {
namespace {

void RequireRankFits(const gert::Shape& shape, const char* role, size_t index, const std::string& rank) {
  if (!shape.IsTooLong()) return;
  throw Mismatch("", role, ' ', index, " has ", rank, ", but inference allows at most ", gert::Shape::kMaxDimNum,
                 " dims");
}

class InferenceCall {
 public:
  InferenceCall(const Inference& inference, const OperatorSchema& schema, CpuKernelContext& ctx)
      : inference_(inference), schema_(schema), ctx_(ctx) {
    node_.type = node_.name = ctx.GetOpType();
    node_.input_ports = BindInputs(schema, ctx);
    output_ports_ = BindOutputs(schema, ctx);
    for (const auto* attrs : {&schema.attrs, &inference.private_attrs}) {
      for (const OperatorSchema::Attr& attr : *attrs) node_.attrs.Append(*MakeAttrValue(BindAttr(attr, ctx)));
    }
    for (uint32_t i = 0; i < ctx.GetInputsSize(); ++i) {
      const gert::Tensor& input = inputs_.emplace_back(ToGert(*ctx.Input(i)));
      RequireRankFits(input.GetOriginShape(), "input", i,
                      ConcatString("rank ", ctx.Input(i)->GetTensorShape()->GetDims()));
      node_.input_descs.push_back(std::make_shared<gert::CompileTimeTensorDesc>(input));
    }
    for (gert::Tensor& input : inputs_) addresses_.push_back(&input);
    for (uint32_t i = 0; i < ctx.GetOutputsSize(); ++i) {
      node_.output_descs.emplace_back(ge::DT_UNDEFINED, ToGert(*ctx.Output(i)).GetFormat());
    }
  }

  void Run(InferredDims dims) {
    // Dtypes come first, as a shape rule can read them from the descs.
    if (inference_.infer_datatype != nullptr) {
      ApplyDataTypeRule();
    } else {
      ApplyDeclaredDataTypes();
    }
    const std::vector<gert::Shape> shapes = dims == InferredDims::kExact ? ApplyShapeRule() : ApplyRangeRule();
    for (size_t i = 0; i < shapes.size(); ++i) RequireRankFits(shapes[i], "output", i, "too high a rank");
    for (size_t i = 0; i < shapes.size(); ++i) {
      ctx_.Output(i)->SetDataType(FromGe(node_.output_descs[i].GetDataType()));
      ctx_.Output(i)->GetTensorShape()->SetDimSizes(DimsOf(shapes[i]));
    }
  }

 private:
  std::vector<gert::Shape> ApplyShapeRule() {
    gert::InferShapeContext context(node_, addresses_);
    if (inference_.infer_shape(&context) != ge::GRAPH_SUCCESS) throw Mismatch("its shape rule failed", UnknownValues());
    std::vector<gert::Shape> shapes;
    for (uint32_t i = 0; i < ctx_.GetOutputsSize(); ++i) shapes.push_back(*context.GetOutputShape(i));
    return shapes;
  }

  // The inputs' shapes are known, so each is both ends of its range.
  std::vector<gert::Shape> ApplyRangeRule() {
    std::vector<gert::TensorRange> ranges;
    std::vector<void*> addresses;
    for (gert::Tensor& input : inputs_) ranges.emplace_back(&input, &input);
    for (gert::TensorRange& range : ranges) addresses.push_back(&range);
    gert::InferShapeRangeContext context(node_, addresses);
    if (inference_.infer_shape_range(&context) != ge::GRAPH_SUCCESS) throw Mismatch("its rule for shape ranges failed");
    std::vector<gert::Shape> shapes;
    for (uint32_t i = 0; i < ctx_.GetOutputsSize(); ++i) shapes.push_back(*context.GetOutputShapeRange(i)->GetMax());
    return shapes;
  }

  void ApplyDataTypeRule() {
    gert::InferDataTypeContext dtypes(node_, addresses_);
    if (inference_.infer_datatype(&dtypes) != ge::GRAPH_SUCCESS) throw Mismatch("its dtype rule failed");
    node_.output_descs = dtypes.GetComputeNodeInfo()->output_descs;
  }

  void ApplyDeclaredDataTypes() {
    for (size_t port = 0; port < output_ports_.size(); ++port) {
      const DataType dtype = DeclaredDataType(schema_, schema_.outputs[port].declared_type, node_.input_ports, ctx_);
      for (size_t k = 0; k < output_ports_[port].GetInstanceNum(); ++k) {
        node_.output_descs[output_ports_[port].GetInstanceStart() + k].SetDataType(static_cast<ge::DataType>(dtype));
      }
    }
  }

  // The likely cause, should a rule fail with no message of its own.
  std::string UnknownValues() const {
    std::string text;
    for (int32_t port : inference_.value_inputs) {
      const gert::AnchorInstanceInfo* run = node_.GetInputInstanceInfo(port);
      if (run == nullptr || run->GetInstanceNum() == 0 || inputs_[run->GetInstanceStart()].GetAddr() != nullptr)
        continue;
      text += ConcatString("; it reads the value of ", schema_.inputs[port].name, ", whose data is null");
    }
    return text;
  }

  const Inference& inference_;
  const OperatorSchema& schema_;
  CpuKernelContext& ctx_;
  gert::ComputeNodeInfo node_;
  Runs output_ports_;
  std::vector<gert::Tensor> inputs_;
  std::vector<void*> addresses_;
};

}  // namespace

uint32_t Infer(const Inference& inference, InferredDims dims, CpuKernelContext& ctx) {
  const std::string op = ctx.GetOpType();
  const OperatorSchema* schema = FindSchema(op);
  if (schema == nullptr) {
    return ReportFailure(
        op, ErrorKind::kUndeclared,
        "the op has a shape rule, but no proto (REG_OP) to say what its inputs, outputs and attributes are");
  }
  try {
    InferenceCall(inference, *schema, ctx).Run(dims);
    return KERNEL_STATUS_OK;
  } catch (const Mismatch& mismatch) {
    OP_LOGE(op, "%s", mismatch.what());
    return KERNEL_STATUS_PARAM_INVALID;
  }
}

}  // namespace aicpu::lib_impl
