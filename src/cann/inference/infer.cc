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

  void Run() {
    // Dtypes come first, as a shape rule can read them from the descs.
    if (inference_.infer_datatype != nullptr) {
      ApplyDataTypeRule();
    } else {
      ApplyDeclaredDataTypes();
    }
    gert::InferShapeContext shapes(node_, addresses_);
    if (inference_.infer_shape(&shapes) != ge::GRAPH_SUCCESS) throw Mismatch("its shape rule failed", UnknownValues());

    const uint32_t count = ctx_.GetOutputsSize();
    for (uint32_t i = 0; i < count; ++i) RequireRankFits(*shapes.GetOutputShape(i), "output", i, "too high a rank");
    for (uint32_t i = 0; i < count; ++i) {
      ctx_.Output(i)->SetDataType(FromGe(node_.output_descs[i].GetDataType()));
      ctx_.Output(i)->GetTensorShape()->SetDimSizes(DimsOf(*shapes.GetOutputShape(i)));
    }
  }

 private:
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

uint32_t Infer(const Inference& inference, CpuKernelContext& ctx) {
  const std::string op = ctx.GetOpType();
  const OperatorSchema* schema = FindSchema(op);
  if (schema == nullptr) {
    return ReportFailure(
        op, ErrorKind::kUndeclared,
        "the op has a shape rule, but no proto (REG_OP) to say what its inputs, outputs and attributes are");
  }
  try {
    InferenceCall(inference, *schema, ctx).Run();
    return KERNEL_STATUS_OK;
  } catch (const Mismatch& mismatch) {
    OP_LOGE(op, "%s", mismatch.what());
    return KERNEL_STATUS_PARAM_INVALID;
  }
}

}  // namespace aicpu::lib_impl
