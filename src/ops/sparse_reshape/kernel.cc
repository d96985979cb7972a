// SparseReshape(indices [nnz, r], shape [r], new_shape [s]) -> y_indices [nnz, s], y_shape [s]
#include "aicpu/ops.h"
#include "ops/sparse_reshape/strategies.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

enum Input { kIndices, kShape, kNewShape };
enum Output { kNewIndices, kResolvedShape };

void Check(Call& call) {
  const Operand& indices = call.input(kIndices);
  const Operand& shape = call.input(kShape);
  const Operand& new_shape = call.input(kNewShape);
  for (Input input : {kIndices, kShape, kNewShape}) {
    call.input(input).RequireRank(input == kIndices ? 2 : 1);
  }
  if (!MayEqual(indices.Dim(1), shape.Dim(0))) {
    Refuse({"indices has shape ", indices.dims, ", but must have ", shape.Dim(0),
            " columns, one for each entry of shape"});
  }
  call.SetOutputShape(kNewIndices, Shape{indices.Dim(0), new_shape.Dim(0)}.dims());
  call.SetOutputShape(kResolvedShape, Shape{new_shape.Dim(0)}.dims());
}

void Run(Call& call) {
  const Operand& from = call.input(kShape);
  const Operand& to = call.output(kResolvedShape);
  const int64_t dense_size = ResolveShape(from, call.input(kNewShape), to);
  const Problem problem{call.input(kIndices), from, call.output(kNewIndices), to, dense_size};
  if (problem.size() == 0 || Strategies::Run(call, problem)) return;
  Plain::Run(problem);  // which names the first bad row
  Refuse({"indices changed during the call"});
}

constexpr Port kInputs[] = {{"indices", kIndexTypes}, {"shape", kIndexTypes}, {"new_shape", kIndexTypes}};
constexpr Port kOutputs[] = {{"y_indices", Port::Like{kIndices}}, {"y_shape", Port::Like{kShape}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kSparseReshape, kInputs, kOutputs}, Check, nullptr, Run, NoScratch};

}  // namespace aicpu::lib_impl::sparse_reshape
