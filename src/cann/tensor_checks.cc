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

uint32_t RefuseCount(const CpuKernelContext& ctx, const char* role, uint32_t wanted, uint32_t given) {
  return Refuse(ctx, "needs ", wanted, ' ', role, wanted == 1 ? "" : "s", ", but has ", given);
}

// `tensor_at` is the context's Input or Output.
uint32_t CheckData(const CpuKernelContext& ctx, const char* role, uint32_t count,
                   Tensor* (CpuKernelContext::*tensor_at)(uint32_t) const) {
  for (uint32_t i = 0; i < count; ++i) {
    Tensor* tensor = (ctx.*tensor_at)(i);
    if (tensor->GetData() != nullptr || IsEmptyTensor(tensor)) continue;
    return Refuse(ctx, role, ' ', i, " has the shape [", VectorToString(tensor->GetTensorShape()->GetDimSizes()),
                  "], but its data is null");
  }
  return KERNEL_STATUS_OK;
}

}  // namespace

uint32_t NormalCheck(CpuKernelContext& ctx, uint32_t inputs, uint32_t outputs) {
  if (inputs == static_cast<uint32_t>(kDynamicInput)) inputs = 0;
  if (ctx.GetInputsSize() < inputs) return RefuseCount(ctx, "input", inputs, ctx.GetInputsSize());
  if (const uint32_t status = CheckData(ctx, "input", inputs, &CpuKernelContext::Input)) return status;
  if (outputs == static_cast<uint32_t>(kDynamicOutput)) return KERNEL_STATUS_OK;
  if (ctx.GetOutputsSize() != outputs) return RefuseCount(ctx, "output", outputs, ctx.GetOutputsSize());
  return CheckData(ctx, "output", outputs, &CpuKernelContext::Output);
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
