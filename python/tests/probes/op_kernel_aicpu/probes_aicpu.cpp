// Kernels that show what a call from Python gives them. They trust their arguments, as most of CANN's do.
#include <algorithm>
#include <cstring>
#include <sstream>

#include "cpu_kernel.h"
#include "log.h"
#include "status.h"

namespace aicpu {
namespace {

float* Floats(const Tensor* tensor) { return static_cast<float*>(tensor->GetData()); }

// y = x * scale + bias. It writes y before it reads x, so an x that is y would show.
uint32_t Scale(CpuKernelContext& ctx) {
  for (const Tensor* tensor : {ctx.Input(0), ctx.Input(ctx.GetInputsSize() - 1), ctx.Output(0)}) {
    KERNEL_CHECK_FALSE(tensor->GetDataType() == DT_FLOAT, KERNEL_STATUS_INNER_ERROR, "the kernel wants float32")
    KERNEL_CHECK_FALSE(reinterpret_cast<uintptr_t>(tensor->GetData()) % 16 == 0, KERNEL_STATUS_PARAM_INVALID,
                       "unaligned")
  }
  const int64_t count = ctx.Input(0)->NumElements();
  std::fill_n(Floats(ctx.Output(0)), count, ctx.GetInputsSize() > 1 ? Floats(ctx.Input(1))[0] : 0);
  for (int64_t i = 0; i < count; ++i) {
    Floats(ctx.Output(0))[i] += Floats(ctx.Input(0))[i] * ctx.GetAttr("scale")->GetFloat();
  }
  return KERNEL_STATUS_OK;
}

// A line for each attribute, as the getter of one kind reads it.
uint32_t Describe(CpuKernelContext& ctx) {
  std::ostringstream text;
  const auto line = [&](const char* name, auto getter) {
    if (const AttrValue* attr = ctx.GetAttr(name)) text << name << '=' << (attr->*getter)() << '\n';
  };
  const auto list = [&](const char* name, const auto& getter) {
    const AttrValue* attr = ctx.GetAttr(name);
    if (attr == nullptr) return;
    text << name << '=';
    for (const auto& item : std::invoke(getter, attr)) text << item << ',';
    text << '\n';
  };
  line("count", &AttrValue::GetInt);
  line("undeclared", &AttrValue::GetInt);
  line("exclusive", &AttrValue::GetBool);
  line("scale", &AttrValue::GetFloat);
  line("mode", &AttrValue::GetString);
  line("dtype", &AttrValue::GetDataType);
  list("axes", &AttrValue::GetListInt);
  list("weights", &AttrValue::GetListFloat);
  list("flags", &AttrValue::GetListBool);
  list("words", &AttrValue::GetListString);
  list("dtypes", &AttrValue::GetListDataType);
  list("rows", [](const AttrValue* attr) {
    return attr->GetListListInt().empty() ? std::vector<int64_t>() : attr->GetListListInt().back();
  });
  list("table", [](const AttrValue* attr) {
    const std::shared_ptr<Tensor> table = attr->GetTensor();
    const size_t count = table->GetDataSize() / sizeof(float);
    return std::vector(Floats(table.get()), Floats(table.get()) + count);
  });
  const size_t length = text.str().copy(static_cast<char*>(ctx.Output(0)->GetData()), ctx.Output(0)->GetDataSize());
  ctx.Output(0)->GetTensorShape()->SetDimSizes({static_cast<int64_t>(length)});
  return KERNEL_STATUS_OK;
}

// Copies the inputs to the outputs in turn.
uint32_t Deal(CpuKernelContext& ctx) {
  for (uint32_t i = 0; i < ctx.GetOutputsSize(); ++i) {
    std::copy_n(Floats(ctx.Input(i % ctx.GetInputsSize())), ctx.Output(i)->NumElements(), Floats(ctx.Output(i)));
  }
  return KERNEL_STATUS_OK;
}

uint32_t Count(CpuKernelContext& ctx) {
  *static_cast<int32_t*>(ctx.Output(0)->GetData()) = ctx.GetAttr("N")->GetInt();
  return KERNEL_STATUS_OK;
}

// y = x[position]. It takes only an int32 position, though its proto lists int64 too.
uint32_t Pick(CpuKernelContext& ctx) {
  KERNEL_CHECK_FALSE(ctx.Input(1)->GetDataType() == DT_INT32, KERNEL_STATUS_PARAM_INVALID, "position must be int32")
  const int32_t position = *static_cast<int32_t*>(ctx.Input(1)->GetData());
  KERNEL_CHECK_FALSE(position < ctx.Input(0)->NumElements(), KERNEL_STATUS_PARAM_INVALID, "position is too large")
  const size_t width = ctx.Output(0)->GetDataSize();
  std::memcpy(ctx.Output(0)->GetData(), static_cast<char*>(ctx.Input(0)->GetData()) + position * width, width);
  return KERNEL_STATUS_OK;
}

uint32_t Positives(CpuKernelContext& ctx) {
  const float* x = Floats(ctx.Input(0));
  float* y = Floats(ctx.Output(0));
  const float* end = std::copy_if(x, x + ctx.Input(0)->NumElements(), y, [](float value) { return value > 0; });
  ctx.Output(0)->GetTensorShape()->SetDimSizes({end - y});
  return KERNEL_STATUS_OK;
}

// Writes to its input alone.
uint32_t Bump(CpuKernelContext& ctx) {
  ++Floats(ctx.Input(0))[ctx.GetAttr("position")->GetInt()];
  return KERNEL_STATUS_OK;
}

template <uint32_t (*kCompute)(CpuKernelContext&)>
bool Register(const char* op) {
  struct Kernel : CpuKernel {
    uint32_t Compute(CpuKernelContext& ctx) override { return kCompute(ctx); }
  };
  return RegistCpuKernel(op, [] { return std::make_shared<Kernel>(); });
}

[[maybe_unused]] const bool kRegistered[] = {Register<Scale>("Scale"),
                                             Register<Describe>("Describe"),
                                             Register<Describe>("DescribeWithNoProto"),
                                             Register<Deal>("Deal"),
                                             Register<Positives>("Positives"),
                                             Register<Bump>("Bump"),
                                             Register<Bump>("BumpInPlace"),
                                             Register<Count>("Count"),
                                             Register<Pick>("Pick"),
                                             Register<Positives>("PositivesInRange")};

}  // namespace
}  // namespace aicpu
