// A built-in op reads the arguments where they are. Only a user's kernel or rule needs a node built from them.
#include "aicpu/run_op.h"

#include "aicpu/kernel_utils.h"
#include "aicpu/node_def_builder.h"
#include "api/lookup.h"
#include "api/state.h"

namespace aicpu {
namespace lib_impl {
namespace {

struct Arguments {
  std::string_view op;
  const std::vector<InputTensor>& inputs;
  const std::vector<Attribute>& attrs;
  Executor* executor;

  void RefuseRepeatedAttrs() const {
    for (size_t i = 0; i < attrs.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (attrs[i].name == attrs[j].name) Refuse({"attribute ", attrs[i].name, " is given twice"});
      }
    }
  }

  void BindTo(Call& call) const {
    for (size_t i = 0; i < call.input_count(); ++i) {
      call.BindInput(i, {inputs[i].dtype, const_cast<void*>(inputs[i].data), 0, inputs[i].dims});
    }
    for (const Attribute& attr : attrs) call.BindAttr(attr.name, attr.value);
  }

  void BindTo(CpuKernelContext& ctx, const std::vector<OutputTensor>& outputs) const {
    const std::shared_ptr<NodeDef> node = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder builder(node.get(), "", std::string(op));
    for (const InputTensor& input : inputs) builder.Input({"", input.dtype, input.dims, const_cast<void*>(input.data)});
    for (const OutputTensor& output : outputs) builder.Output({"", output.dtype, output.dims, output.data});
    for (const Attribute& attr : attrs) node->AddAttrs(attr.name, Access::MakeAttr(attr.value).get());
    if (ctx.Init(node.get()) != KERNEL_STATUS_OK) throw std::bad_alloc();
    ctx.SetExecutor(executor);
  }
};

uint32_t Run(const Arguments& arguments, const std::vector<OutputTensor>& outputs) {
  arguments.RefuseRepeatedAttrs();
  if (const KERNEL_CREATOR_FUN* creator = FindUserKernel(arguments.op)) {
    CpuKernelContext ctx(HOST);
    arguments.BindTo(ctx, outputs);
    return RunUserKernel(*creator, ctx);
  }
  Call call(RequireBuiltinOp(arguments.op), Call::Mode::kRun, Workers(HOST, arguments.executor),
            arguments.inputs.size(), outputs.size());
  arguments.BindTo(call);
  for (size_t i = 0; i < outputs.size(); ++i)
    call.BindOutput(i, {outputs[i].dtype, outputs[i].data, 0, outputs[i].dims});
  call.Check();
  call.Execute();
  return KERNEL_STATUS_OK;
}

uint32_t Infer(const Arguments& arguments, std::vector<TensorSpec>& specs) {
  arguments.RefuseRepeatedAttrs();
  if (const ShapeRule* rule = FindUserShapeRule(arguments.op)) {
    CpuKernelContext ctx(HOST);
    arguments.BindTo(ctx, std::vector<OutputTensor>(rule->output_count, {DT_UNDEFINED, nullptr, {kUnknownRank}}));
    const uint32_t status = rule->infer(ctx);
    for (const auto& output : Access::StateOf(ctx).outputs)
      specs.push_back({output->GetDataType(), Access::DimsOf(*output)});
    return status;
  }
  const BuiltinOp& op = RequireBuiltinOp(arguments.op);
  Call call(op, Call::Mode::kInfer, Workers(HOST, arguments.executor), arguments.inputs.size(),
            BuiltinOp::CountOf(op.outputs));
  arguments.BindTo(call);
  for (size_t i = 0; i < call.output_count(); ++i) call.BindOutput(i, {DT_UNDEFINED, nullptr, 0, {}});
  call.Check();
  call.Execute();
  for (size_t i = 0; i < call.output_count(); ++i) {
    const TensorView& output = call.output(i);
    specs.push_back({output.dtype, {output.dims.begin(), output.dims.end()}});
  }
  return KERNEL_STATUS_OK;
}

}  // namespace
}  // namespace lib_impl

uint32_t RunOp(std::string_view op, const std::vector<InputTensor>& inputs, const std::vector<OutputTensor>& outputs,
               const std::vector<Attribute>& attrs, Executor* executor) noexcept {
  return lib_impl::Guarded(op, [&] { return lib_impl::Run({op, inputs, attrs, executor}, outputs); });
}

uint32_t InferOp(std::string_view op, const std::vector<InputTensor>& inputs, const std::vector<Attribute>& attrs,
                 std::vector<TensorSpec>* outputs, Executor* executor) noexcept {
  std::vector<TensorSpec> specs;
  const uint32_t status = lib_impl::Guarded(op, [&] {
    if (outputs == nullptr) lib_impl::Refuse({"InferOp has nowhere to put its result: outputs is null"});
    return lib_impl::Infer({op, inputs, attrs, executor}, specs);
  });
  if (status == KERNEL_STATUS_OK) *outputs = std::move(specs);
  return status;
}

}  // namespace aicpu
