// AbsDiff(x, y) -> z: |x - y|, with broadcasting.
#include "cpu_kernel.h"
#include "cpu_kernel_utils.h"
#include "utils/bcast.h"
#include "utils/kernel_util.h"

namespace {
const char* const kAbsDiff = "AbsDiff";
constexpr uint32_t kInputNum = 2;
constexpr uint32_t kOutputNum = 1;
constexpr int64_t kElementsPerShard = 16384;  // less work does not repay waking a thread
}  // namespace

namespace aicpu {
namespace {

uint32_t BroadcastShape(const CpuKernelContext& ctx, std::vector<int64_t>& shape) {
  std::vector<int64_t> x = ctx.Input(kFirstInputIndex)->GetTensorShape()->GetDimSizes();
  std::vector<int64_t> y = ctx.Input(kSecondInputIndex)->GetTensorShape()->GetDimSizes();
  KERNEL_CHECK_FALSE(Bcast(x, y).IsValid(), KERNEL_STATUS_PARAM_INVALID, "AbsDiff: [%s] and [%s] do not broadcast",
                     VectorToString(x).c_str(), VectorToString(y).c_str());
  if (x.size() < y.size()) std::swap(x, y);
  std::transform(y.rbegin(), y.rend(), x.rbegin(), x.rbegin(), [](int64_t a, int64_t b) { return a == 1 ? b : a; });
  shape = x;
  return KERNEL_STATUS_OK;
}

class AbsDiffCpuKernel : public CpuKernel {
 public:
  uint32_t Compute(CpuKernelContext& ctx) override {
    KERNEL_HANDLE_ERROR(NormalCheck(ctx, kInputNum, kOutputNum), "AbsDiff: bad inputs or outputs");
    KERNEL_HANDLE_ERROR(NormalMathCheck(ctx), "AbsDiff: bad inputs");
    std::vector<int64_t> shape;
    KERNEL_CHECK_ERROR(BroadcastShape(ctx, shape));
    const Tensor* output = ctx.Output(kFirstOutputIndex);
    const DataType dtype = ctx.Input(kFirstInputIndex)->GetDataType();
    KERNEL_CHECK_FALSE(output->GetDataType() == dtype && output->GetTensorShape()->GetDimSizes() == shape,
                       KERNEL_STATUS_PARAM_INVALID, "AbsDiff: the output must be %s [%s]", DTypeStr(dtype).c_str(),
                       VectorToString(shape).c_str());
    switch (dtype) {
      case DT_FLOAT16:
        return ComputeAs<Eigen::half>(ctx);
      case DT_FLOAT:
        return ComputeAs<float>(ctx);
      case DT_UINT8:
        return ComputeAs<uint8_t>(ctx);
      default:
        KERNEL_LOG_ERROR("AbsDiff: %s is not supported", DTypeStr(dtype).c_str());
        return KERNEL_STATUS_PARAM_INVALID;
    }
  }

 private:
  template <typename T>
  static uint32_t ComputeAs(const CpuKernelContext& ctx) {
    const T* x = PtrToPtr<void, T>(ctx.Input(kFirstInputIndex)->GetData());
    const T* y = PtrToPtr<void, T>(ctx.Input(kSecondInputIndex)->GetData());
    T* z = PtrToPtr<void, T>(ctx.Output(kFirstOutputIndex)->GetData());
    const Bcast bcast(ctx.Input(kFirstInputIndex)->GetTensorShape()->GetDimSizes(),
                      ctx.Input(kSecondInputIndex)->GetTensorShape()->GetDimSizes());
    const auto shard = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T a = x[bcast.GetBroadcastXIndex(i)];
        const T b = y[bcast.GetBroadcastYIndex(i)];
        z[i] = static_cast<T>(a < b ? b - a : a - b);
      }
    };
    return CpuKernelUtils::ParallelFor(ctx, ctx.Output(kFirstOutputIndex)->NumElements(), kElementsPerShard, shard);
  }
};

}  // namespace

REGISTER_CPU_KERNEL(kAbsDiff, AbsDiffCpuKernel);

}  // namespace aicpu
