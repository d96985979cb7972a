#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "aicpu/export.h"
#include "aicpu/kernel.h"
#include "aicpu/node_def.h"

namespace aicpu {

class AICPU_API CpuKernelUtils {
 public:
  static std::shared_ptr<NodeDef> CreateNodeDef();
  static std::shared_ptr<AttrValue> CreateAttrValue();
  static std::shared_ptr<Tensor> CreateTensor();
  static std::shared_ptr<TensorShape> CreateTensorShape();

  // NodeDefBuilder names tensors too.
  static std::string GetTensorName(const Tensor* tensor);
  static void SetTensorName(const std::string& name, const std::shared_ptr<Tensor>& tensor);

  // Calls work(begin, end) on disjoint ranges that cover [0, total), and returns when all have run. `per_unit_size`
  // is a hint: the least work that is worth a thread. Calls may nest. An exception in `work` gives
  // KERNEL_STATUS_INNER_ERROR, here and from the op that is running.
  static uint32_t ParallelFor(const CpuKernelContext& ctx, int64_t total, int64_t per_unit_size,
                              const std::function<void(int64_t, int64_t)>& work);

  // How many threads ParallelFor may use.
  static uint32_t GetCPUNum(const CpuKernelContext& ctx);
};

}  // namespace aicpu
