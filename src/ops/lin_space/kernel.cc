// LinSpace(start, stop, num) -> output [num]
#include <cstring>

#include "aicpu/ops.h"
#include "ops/lin_space/plan.h"
#include "ops/lin_space/ramp.h"
#include "simd/elements.h"
#include "simd/half.h"

namespace aicpu::lib_impl::lin_space {
namespace {

enum Input { kStart, kStop, kNum };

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

Plan PlanFor(const Call& call) {
  const Operand& output = call.output(0);
  return PlanWithinLimit(Problem{output.elements, output.dtype, output.dense()}, call, call.BudgetFor(output.elements));
}

int64_t Bound(const Call& call) { return PlanFor(call).scratch.taken(); }

// Writes the first `count` values. fill(first, count, out, stores) computes some, side by side.
template <typename Fill>
[[gnu::noinline]] void Write(const Call& call, int64_t count, const Fill& fill) {
  const Operand& output = call.output(0);
  const Plan plan = PlanFor(call);
  LogPlan(plan);
  const Scratch scratch(plan.scratch, call.host());
  const bool halves = kHalfTypes.Has(output.dtype);
  plan.streaming.For(plan.team, count, kBlock, [&](Shard shard, bool stream) {
    const int64_t block = halves || !output.dense() ? plan.block : shard.size();
    for (int64_t first = shard.begin; first < shard.end; first += block) {
      const int64_t size = std::min(block, shard.end - first);
      char* values = output.dense() ? output.as<char>() + first * output.width : scratch.At(plan.staged, shard.slot);
      char* computed = halves ? scratch.At(plan.computed, shard.slot) : values;
      fill(first, size, computed, stream ? Stores::kStreamed : plan.prefetch ? Stores::kPrefetched : Stores::kCached);
      if (halves) NarrowToHalves(output.dtype, computed, size, values);
      if (!output.dense()) Elements(output, call.machine()).Store(first, size, values);
    }
  });
}

// These two write the output from its start, and return the first position that they left for `stop`.
template <typename T>
int64_t WriteFloats(const Call& call, T start, T stop) {
  const FloatRamp<T> ramp = RampBetween(start, stop, call.output(0).elements);
  const int64_t end = EndOfRamp(ramp, stop, call.output(0).elements);
  Write(call, end, [&](int64_t first, int64_t count, char* out, Stores stores) {
    Fill(ramp, first, count, reinterpret_cast<T*>(out), stores);
  });
  return end;
}

int64_t WriteIntegers(const Call& call) {
  const Operand& output = call.output(0);
  const IntegerRamp ramp(call.input(kStart).IntegerAt(0), call.input(kStop).IntegerAt(0), output.elements,
                         kSignedTypes.Has(output.dtype));
  Write(call, output.elements - 1, [&](int64_t first, int64_t count, char* out, Stores stores) {
    Fill(ramp, first, count, out, output.width, stores);
  });
  return output.elements - 1;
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

// So few values that any set-up would be most of the work, of a dtype that C++ has.
template <typename T>
void WriteFew(const Call& call, int64_t num) {
  const T start = *call.input(kStart).as<T>();
  const T stop = *call.input(kStop).as<T>();
  const FloatRamp<T> ramp = RampBetween(start, stop, num);
  const Operand& output = call.output(0);
  T* const values = output.as<T>();
  const int64_t step = output.step();
  const int64_t end = EndOfRamp(ramp, stop, num);
  values[0] = start;
  for (int64_t i = 1; i < num; ++i) values[i * step] = i < end ? ramp.At(i) : stop;
  LogUnplanned("few");
}

[[gnu::noinline]] void WriteAll(Call& call) {
  Infer(call);
  const Operand& output = call.output(0);
  // The ends are copied, so that they are exact to the bit.
  for (int64_t i = output.elements > 1 ? WriteRamp(call) : 1; i < output.elements; ++i) {
    std::memcpy(output.as<char>() + i * output.step() * output.width, call.input(kStop).data, output.width);
  }
  std::memcpy(output.data, call.input(kStart).data, output.width);
}

void Run(Call& call) {
  constexpr int64_t kFew = 64;
  const Operand& output = call.output(0);
  const int64_t num = call.input(kNum).IndexAt(0);
  if (num >= 2 && num <= kFew && output.rank() == 1 && output.elements == num) {
    if (output.dtype == DT_FLOAT) return WriteFew<float>(call, num);
    if (output.dtype == DT_DOUBLE) return WriteFew<double>(call, num);
  }
  WriteAll(call);
}

constexpr Port kInputs[] = {{"start", kFloatTypes | kIntegerTypes}, {"stop", Port::Like{kStart}}, {"num", kIndexTypes}};
constexpr Port kOutputs[] = {{"output", Port::Like{kStart}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kLinSpace, kInputs, kOutputs}, Check, Infer, Run, Bound};

}  // namespace aicpu::lib_impl::lin_space
