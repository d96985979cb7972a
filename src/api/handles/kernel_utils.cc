#include "aicpu/kernel_utils.h"

#include <algorithm>

#include "api/handles/state.h"
#include "base/arithmetic.h"
#include "core/call_scope.h"
#include "threads/budget.h"

namespace aicpu {

using lib_impl::Access;
using lib_impl::CallScope;

std::shared_ptr<NodeDef> CpuKernelUtils::CreateNodeDef() { return Access::Make<NodeDef>(); }
std::shared_ptr<AttrValue> CpuKernelUtils::CreateAttrValue() { return Access::MakeAttr(); }
std::shared_ptr<Tensor> CpuKernelUtils::CreateTensor() { return Access::Make<Tensor>(); }
std::shared_ptr<TensorShape> CpuKernelUtils::CreateTensorShape() { return Access::Make<TensorShape>(); }

std::string CpuKernelUtils::GetTensorName(const Tensor* tensor) {
  return tensor != nullptr ? Access::StateOf(*tensor).name : std::string();
}

void CpuKernelUtils::SetTensorName(const std::string& name, const std::shared_ptr<Tensor>& tensor) {
  if (tensor != nullptr) Access::StateOf(*tensor).name = name;
}

uint32_t CpuKernelUtils::ParallelFor(const CpuKernelContext& ctx, int64_t total, int64_t per_unit_size,
                                     const std::function<void(int64_t, int64_t)>& work) {
  const auto run = [&] {
    const lib_impl::Host& host = lib_impl::HostOf(ctx);
    const lib_impl::UsersWork users_work;
    if (host.type != HOST && host.executor == nullptr) {
      work(0, total);  // whatever the arguments, as in CANN
    } else if (total > 0) {
      const int64_t grain = std::max<int64_t>(per_unit_size, 1);
      host.Available().Take(lib_impl::CeilDiv(total, grain)).For(total, grain, [&](lib_impl::Shard shard) {
        work(shard.begin, shard.end);
      });
    }
    return KERNEL_STATUS_OK;
  };
  // Inside an op, the shards' errors are the op's.
  CallScope* op = CallScope::Current();
  if (op == nullptr) return lib_impl::Guarded("ParallelFor", run);
  try {
    return run();
  } catch (...) {
    return op->Absorb();
  }
}

uint32_t CpuKernelUtils::GetCPUNum(const CpuKernelContext& ctx) {
  const Device* device = Access::DeviceOf(ctx);
  return device != nullptr ? device->ThreadCount() : 0;
}

}  // namespace aicpu
