// Needs CANN's header spellings, Eigen, and both libraries.
#include "cpu_kernel_utils.h"
#include "utils/kernel_util.h"

int main() {
  const auto tensor = aicpu::CpuKernelUtils::CreateNodeDef()->AddInputs();
  return aicpu::DTypeStr(tensor->GetDataType()) == "DT_FLOAT" && Eigen::half(2) > Eigen::half(1) ? 0 : 1;
}
