#include "aicpu/cann/lib_impl/tensor_checks.h"

#include <algorithm>

#include "aicpu/cann/lib_impl/constants.h"
#include "aicpu/cann/lib_impl/text.h"
#include "aicpu/errors.h"
#include "aicpu/status.h"

namespace aicpu {
namespace {

template <typename... Parts>
uint32_t Refuse(const CpuKernelContext& ctx, const Parts&... parts) {
  ReportError(ConcatString(ctx.GetOpType(), ": ", parts...));
  return KERNEL_STATUS_PARAM_INVALID;
}

std::string Count(uint32_t count, const char* noun) { return ConcatString(count, ' ', noun, count == 1 ? "" : "s"); }

uint32_t CheckData(const CpuKernelContext& ctx, const char* role, uint32_t index, Tensor* tensor) {
  if (tensor->GetData() != nullptr || IsEmptyTensor(tensor)) return KERNEL_STATUS_OK;
  return Refuse(ctx, role, ' ', index, " has the shape [", VectorToString(tensor->GetTensorShape()->GetDimSizes()),
                "], but its data is null");
}

uint32_t CheckInputs(const CpuKernelContext& ctx, uint32_t count) {
  if (count == static_cast<uint32_t>(kDynamicInput)) return KERNEL_STATUS_OK;
  if (ctx.GetInputsSize() < count) {
    return Refuse(ctx, "needs ", Count(count, "input"), ", but has ", ctx.GetInputsSize());
  }
  for (uint32_t i = 0; i < count; ++i) {
    if (const uint32_t status = CheckData(ctx, "input", i, ctx.Input(i))) return status;
  }
  return KERNEL_STATUS_OK;
}

uint32_t CheckOutputs(const CpuKernelContext& ctx, uint32_t count) {
  if (count == static_cast<uint32_t>(kDynamicOutput)) return KERNEL_STATUS_OK;
  if (ctx.GetOutputsSize() != count) {
    return Refuse(ctx, "needs ", Count(count, "output"), ", but has ", ctx.GetOutputsSize());
  }
  for (uint32_t i = 0; i < count; ++i) {
    if (const uint32_t status = CheckData(ctx, "output", i, ctx.Output(i))) return status;
  }
  return KERNEL_STATUS_OK;
}

}  // namespace

uint32_t NormalCheck(CpuKernelContext& ctx, uint32_t inputs, uint32_t outputs) {
  if (const uint32_t status = CheckInputs(ctx, inputs)) return status;
  return CheckOutputs(ctx, outputs);
}

uint32_t NormalCheck(CpuKernelContext& ctx, uint32_t inputs, uint32_t outputs, const std::vector<std::string>& attrs) {
  if (const uint32_t status = NormalCheck(ctx, inputs, outputs)) return status;
  for (const std::string& name : attrs) {
    if (ctx.GetAttr(name) == nullptr) return Refuse(ctx, "attribute ", name, " is missing");
  }
  return KERNEL_STATUS_OK;
}

uint32_t NormalMathCheck(CpuKernelContext& ctx) {
  if (ctx.GetInputsSize() != 2 || ctx.GetOutputsSize() != 1) {
    return Refuse(ctx, "needs 2 inputs and 1 output, but has ", ctx.GetInputsSize(), " and ", ctx.GetOutputsSize());
  }
  const DataType x = ctx.Input(0)->GetDataType();
  const DataType y = ctx.Input(1)->GetDataType();
  if (x != y) return Refuse(ctx, "the inputs must have one dtype, but have ", DTypeStr(x), " and ", DTypeStr(y));
  return KERNEL_STATUS_OK;
}

bool IsEmptyTensor(Tensor* tensor) {
  if (tensor == nullptr || tensor->GetData() != nullptr) return false;
  const std::vector<int64_t> dims = tensor->GetTensorShape()->GetDimSizes();
  return std::find(dims.begin(), dims.end(), 0) != dims.end();
}

}  // namespace aicpu
