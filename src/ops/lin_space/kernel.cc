// LinSpace(start, stop, num) -> output [num]
#include <cmath>
#include <cstring>
#include <limits>

#include "aicpu/ops.h"
#include "ops/lin_space/ramp.h"
#include "ops/output_plan.h"
#include "ops/planning.h"
#include "simd/half.h"

namespace aicpu::lib_impl::lin_space {
namespace {

enum Input { kStart, kStop, kNum };

constexpr int64_t kGrain = 1024;                   // values; also the float32 buffer behind a half result
constexpr int64_t kIntegersPerThread = 32 * kKiB;  // they take about a cycle each, whatever their width

void RequireOneValue(const Operand& tensor) {
  if (tensor.rank() > 1 || (tensor.rank() == 1 && !MayEqual(tensor.Dim(0), 1))) {
    Refuse({tensor.name, " has shape ", tensor.dims, ", but must have shape [] or [1]"});
  }
}

void Check(Call& call) {
  for (Input input : {kStart, kStop, kNum}) RequireOneValue(call.input(input));
}

void Infer(Call& call) {
  const Operand& num = call.input(kNum);
  if (num.HasValue() && num.IndexAt(0) < 1) {
    call.RequireOutputShape(0, Shape{kUnknownDim}.dims());
    Refuse({num.DescribeAt(0), ", but must be at least 1"});
  }
  call.SetOutputShape(0, Shape{num.HasValue() ? num.IndexAt(0) : kUnknownDim}.dims());
}

template <typename T>
FloatRamp<T> PlanFloats(T start, T stop, int64_t num) {
  // Large enough to make any step normal. Ends with so small a step are far too small to overflow by it.
  constexpr T kScaleUp = 0x1p100F * (sizeof(T) == 8 ? T{0x1p100F} : T{1});
  const auto scaled = [&](T scale) {
    return FloatRamp<T>{start * scale, (stop * scale - start * scale) / static_cast<T>(num - 1), 1 / scale};
  };
  if (start == stop) return {start, 0, 1};
  const FloatRamp<T> plain = scaled(1);
  if (!std::isfinite(start) || !std::isfinite(stop)) return plain;
  if (std::isinf(stop - start)) return scaled(0.5);
  return std::abs(plain.step) < std::numeric_limits<T>::min() ? scaled(kScaleUp) : plain;
}

// The first position that holds `stop`: the last, or an earlier one whose value overshoots. A ramp is monotonic, so
// bisection finds it, and the loops need not clamp.
template <typename T>
int64_t EndOfRamp(const FloatRamp<T>& ramp, T stop, int64_t num) {
  const auto overshoots = [&](int64_t i) { return ramp.step > 0 ? ramp.At(i) > stop : ramp.At(i) < stop; };
  int64_t end = num - 1;
  for (int64_t inside = 0, probe = end - 1; end - inside > 1; probe = inside + (end - inside) / 2) {
    (overshoots(probe) ? end : inside) = probe;
  }
  return end;
}

// These two write the output from its start, and return the first position that they left for `stop`.
template <typename T>
int64_t WriteFloats(const Call& call, T start, T stop) {
  const Operand& output = call.output(0);
  const FloatRamp<T> ramp = PlanFloats(start, stop, output.elements);
  const int64_t end = EndOfRamp(ramp, stop, output.elements);
  const Team team =
      AllThreads(call, call.input(0).elements + call.output(0).elements).Limit(end * sizeof(T) / kBytesPerThread);
  const OutputPlan plan(team, 0, output.width == sizeof(T) ? output.bytes : 0);
  LogPlan(plan.streams() ? "streamed-floats" : "floats", team);
  plan.For(end, kGrain, [&](Shard shard, bool stream) {
    if (output.width == sizeof(T)) return Fill(ramp, shard.begin, shard.size(), output.as<T>() + shard.begin, stream);
    alignas(kCacheLine) T wide[kGrain];
    for (int64_t first = shard.begin; first < shard.end; first += kGrain) {
      const int64_t count = std::min(kGrain, shard.end - first);
      Fill(ramp, first, count, wide, false);
      NarrowToHalves(output.dtype, wide, count, output.as<uint16_t>() + first);
    }
  });
  return end;
}

// Extended to 64 bits.
uint64_t IntegerValue(const Operand& tensor) {
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.data, tensor.width);
  const uint64_t sign = kSignedTypes.Has(tensor.dtype) ? uint64_t{1} << (8 * tensor.width - 1) : 0;
  return (bits ^ sign) - sign;
}

int64_t WriteIntegers(const Call& call) {
  const Operand& output = call.output(0);
  const uint64_t start = IntegerValue(call.input(kStart));
  const uint64_t stop = IntegerValue(call.input(kStop));
  const int64_t end = output.elements - 1;
  const uint64_t intervals = end;
  const bool is_signed = kSignedTypes.Has(output.dtype);
  const bool falls = is_signed ? static_cast<int64_t>(stop) < static_cast<int64_t>(start) : stop < start;
  const uint64_t distance = falls ? start - stop : stop - start;
  IntegerRamp ramp{start, distance / intervals, distance % intervals, intervals, is_signed};
  if (falls) {
    ramp.whole = -ramp.whole - (ramp.part != 0 ? 1 : 0);
    ramp.part = ramp.part != 0 ? intervals - ramp.part : 0;
  }
  const Team team = AllThreads(call, call.input(0).elements + call.output(0).elements).Limit(end / kIntegersPerThread);
  LogPlan("integers", team);
  team.For(end, kGrain, [&](Shard shard) {
    Fill(ramp, shard.begin, shard.size(), output.as<char>() + shard.begin * output.width, output.width);
  });
  return end;
}

float FloatValue(const Operand& tensor) {
  if (tensor.dtype == DT_FLOAT) return *tensor.as<float>();
  float value = 0;
  WidenHalves(tensor.dtype, tensor.data, 1, &value);
  return value;
}

int64_t WriteRamp(const Call& call) {
  const Operand& start = call.input(kStart);
  const Operand& stop = call.input(kStop);
  if (kIntegerTypes.Has(start.dtype)) return WriteIntegers(call);
  if (start.dtype == DT_DOUBLE) return WriteFloats(call, *start.as<double>(), *stop.as<double>());
  return WriteFloats(call, FloatValue(start), FloatValue(stop));
}

void Run(Call& call) {
  Infer(call);
  const Operand& output = call.output(0);
  // The ends are copied, so that they are exact to the bit.
  for (int64_t i = output.elements > 1 ? WriteRamp(call) : 1; i < output.elements; ++i) {
    std::memcpy(output.as<char>() + i * output.width, call.input(kStop).data, output.width);
  }
  std::memcpy(output.data, call.input(kStart).data, output.width);
}

constexpr Port kInputs[] = {{"start", kFloatTypes | kIntegerTypes}, {"stop", Port::Like{kStart}}, {"num", kIndexTypes}};
constexpr Port kOutputs[] = {{"output", Port::Like{kStart}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kLinSpace, kInputs, kOutputs}, Check, Infer, Run};

}  // namespace aicpu::lib_impl::lin_space
