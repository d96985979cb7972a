// InvertPermutation(x [n]) -> y [n]
#include "aicpu/ops.h"
#include "ops/invert_permutation/strategies.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

void Check(Call& call) {
  const Operand& x = call.input(0);
  x.RequireRank(1);
  if (x.dtype == DT_INT32 && x.Dim(0) - 1 > INT32_MAX) {
    Refuse({"x has ", x.Dim(0), " elements, more than the values of int32 can number"});
  }
  call.SetOutputShape(0, Shape{x.Dim(0)}.dims());
}

void Run(Call& call) {
  const Problem problem = Sample(call.input(0), call.output(0), call.machine().caches);
  if (problem.size() == 0 || Strategies::Run(call, problem)) return;
  Plain::Run(problem);  // which names the first bad value
  Refuse({"x changed during the call"});
}

// Plans depend on the values only through their samples.
int64_t Bound(const Call& call) {
  const Operand& x = call.input(0);
  const Operand& y = call.output(0);
  if (x.elements == 0) return 0;
  int64_t most = Strategies::ScratchFor(call, Problem{x, y, Spread::kNear, /*period=*/0, /*in_runs=*/true});
  for (Spread spread : {Spread::kNear, Spread::kTransposed, Spread::kCrowded, Spread::kApart, Spread::kFar}) {
    most = std::max(most, Strategies::ScratchFor(call, Problem{x, y, spread}));
  }
  return most;
}

constexpr Port kInputs[] = {{"x", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{0}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kInvertPermutation, kInputs, kOutputs}, Check, nullptr, Run, Bound};

}  // namespace aicpu::lib_impl::invert_permutation
