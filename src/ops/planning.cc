#include "ops/planning.h"

#include "simd/isa_name.h"

namespace aicpu::lib_impl {

void WritePlan(const BasicPlan& plan) {
  WriteLog(LogLevel::kDebug,
           Text({CallScope::Current()->name(), ": strategy=", plan.streams ? "streamed-" : "", plan.name,
                 " threads=", plan.team.count(), " isa=", ActiveIsaName(), " scratch=", plan.scratch.bytes()}));
}

}  // namespace aicpu::lib_impl
