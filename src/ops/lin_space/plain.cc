// The definition of LinSpace's values between the ends.
#include <cstring>

#include "ops/lin_space/strategies.h"
#include "simd/half.h"

namespace aicpu::lib_impl::lin_space {
namespace {

template <typename AnyRamp>
void Write(AnyRamp ramp, int64_t count, const Operand& output) {
  const int64_t step_bytes = output.step() * output.width;
  for (int64_t i = 0; i < count; ++i) {
    const auto value = ramp.At(i);
    char* const element = output.as<char>() + i * step_bytes;
    if (output.width == sizeof(value)) {
      std::memcpy(element, &value, sizeof(value));
    } else if (kHalfTypes.Has(output.dtype)) {
      NarrowToHalves(output.dtype, &value, 1, element);
    } else {
      std::memcpy(element, &value, output.width);  // the low bytes of an integer
    }
  }
}

}  // namespace

std::optional<Plain> Plain::Propose(const Problem& p, const Machine& machine, const Budget& /*budget*/) {
  const double steps = p.output.dtype == DT_FLOAT || p.output.dtype == DT_DOUBLE ? 2 : 20;
  return Plain{{steps * machine.costs.step * p.count}};
}

void Plain::Run(const Problem& p) {
  std::visit([&](const auto& ramp) { Write(ramp, p.count, p.output); }, p.ramp);
}

}  // namespace aicpu::lib_impl::lin_space
