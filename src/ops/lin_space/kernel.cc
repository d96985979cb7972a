// LinSpace(start, stop, num) -> output [num]
#include <cstring>

#include "aicpu/ops.h"
#include "ops/lin_space/strategies.h"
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

float FloatValue(const Operand& tensor) {
  if (tensor.dtype == DT_FLOAT) return *tensor.as<float>();
  float value = 0;
  WidenHalves(tensor.dtype, tensor.data, 1, &value);
  return value;
}

template <typename T>
Problem FloatProblem(T start, T stop, const Operand& output) {
  const auto ramp = FloatRamp<T>::Between(start, stop, output.elements);
  return {ramp, ramp.PositionOf(stop, output.elements), output};
}

Problem ProblemOf(const Operand& start, const Operand& stop, const Operand& output) {
  if (output.dtype == DT_DOUBLE) return FloatProblem(*start.as<double>(), *stop.as<double>(), output);
  if (kFloatTypes.Has(output.dtype)) return FloatProblem(FloatValue(start), FloatValue(stop), output);
  const IntegerRamp ramp(start.IntegerAt(0), stop.IntegerAt(0), output.elements, output.dtype);
  return {ramp, output.elements - 1, output};
}

void Run(Call& call) {
  Infer(call);
  const Operand& start = call.input(kStart);
  const Operand& stop = call.input(kStop);
  const Operand& output = call.output(0);
  // The ends are copied, so that they are exact to the bit.
  if (output.elements > 1) {
    const Problem problem = ProblemOf(start, stop, output);
    Strategies::Run(call, problem);
    for (int64_t i = problem.count; i < output.elements; ++i) {
      std::memcpy(output.as<char>() + i * output.step() * output.width, stop.data, output.width);
    }
  }
  std::memcpy(output.data, start.data, output.width);
}

constexpr Port kInputs[] = {{"start", kFloatTypes | kIntegerTypes}, {"stop", Port::Like{kStart}}, {"num", kIndexTypes}};
constexpr Port kOutputs[] = {{"output", Port::Like{kStart}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kLinSpace, kInputs, kOutputs}, Check, Infer, Run, NoScratch};

}  // namespace aicpu::lib_impl::lin_space
