// GatherScatter(data, indices, source, source_indices, [weights]) -> y; axis, reduction, include_self
//
// It is a scatter whose rows of updates are found through a second index, so this file only checks its arguments and
// describes them to the scatter's engine. Each position in the two indices is called an edge.
#include "aicpu/ops.h"
#include "ops/indexed/reduction.h"
#include "ops/indexed/scans.h"
#include "ops/scatter_elements/plan.h"

namespace aicpu::lib_impl::gather_scatter {
namespace {

using scatter::Reduction;

enum Input { kData, kIndices, kSource, kSourceIndices, kWeights };
enum Attr { kAxis, kReduction, kIncludeSelf };

constexpr DataTypeSet kNumberTypes = kIntegerTypes | kFloatTypes;
constexpr scatter::ReductionRule kReductions[] = {{"add", Reduction::kAdd, kNumberTypes},
                                                  {"mean", Reduction::kMean, kNumberTypes},
                                                  {"min", Reduction::kMin, kNumberTypes},
                                                  {"max", Reduction::kMax, kNumberTypes}};

void RequireOneForEachEdge(const Operand& tensor, int64_t dim, const Operand& indices) {
  if (MayEqual(tensor.Dim(dim), indices.Dim(0))) return;
  Refuse({tensor.name, " has shape ", tensor.dims, ", but in dim ", dim, " it must be as long as ", indices.name,
          ", which has shape ", indices.dims});
}

// `tensor` has the dims of `other` but for the axis. If it `broadcasts`, it may also have 1.
void RequireOtherDims(const Operand& tensor, const Operand& other, int64_t axis, bool broadcasts) {
  if (tensor.dims.HasUnknownRank() || other.dims.HasUnknownRank()) return;
  tensor.RequireRank(other.rank());
  for (int64_t dim = 0; dim < other.rank(); ++dim) {
    if (dim == axis || MayEqual(tensor.dims[dim], other.dims[dim]) || (broadcasts && tensor.dims[dim] == 1)) continue;
    Refuse({tensor.name, " has shape ", tensor.dims, ", but in dim ", dim, " it must be ", broadcasts ? "1 or " : "",
            "as large as ", other.name, ", which has shape ", other.dims});
  }
}

void CheckWeights(const Call& call, const Operand& ranked, int64_t axis) {
  const Operand& weights = call.input(kWeights);
  if (weights.dims.HasUnknownRank()) return;
  if (weights.rank() > 1 && ranked.dims.HasUnknownRank()) return;
  if (weights.rank() != 1 && weights.rank() != ranked.rank()) {
    Refuse({"weights has shape ", weights.dims, ", but must have rank 1, or the rank of source"});
  }
  if (weights.rank() > 1) RequireOtherDims(weights, ranked, axis, /*broadcasts=*/true);
  for (Input indices : {kIndices, kSourceIndices}) {
    RequireOneForEachEdge(weights, weights.rank() == 1 ? 0 : axis, call.input(indices));
  }
}

void Check(Call& call) {
  const Operand& data = call.input(kData);
  const Operand& source = call.input(kSource);
  scatter::RuleNamed(call.Attr<std::string_view>(kReduction), kReductions);
  const Operand& ranked = source.dims.HasUnknownRank() ? data : source;
  if (ranked.rank() == 0) Refuse({ranked.name, " has shape [], but must have rank 1 or more"});
  if (!data.dims.HasUnknownRank()) source.RequireRank(data.rank());
  const int64_t axis =
      ranked.dims.HasUnknownRank() ? 0 : NormalizeAxis(call.Attr<int64_t>(kAxis), ranked.rank(), ranked);
  RequireOtherDims(source, data, axis, /*broadcasts=*/false);
  call.input(kIndices).RequireRank(1);
  call.input(kSourceIndices).RequireRank(1);
  RequireOneForEachEdge(call.input(kSourceIndices), 0, call.input(kIndices));
  if (call.has_input(kWeights)) CheckWeights(call, ranked, axis);
  call.SetOutputShape(0, data.dims);
}

// The call as the engine sees it: every input but data is expanded to the shape of the gathered rows, which exist
// nowhere in memory.
class Expanded {
 public:
  explicit Expanded(const Call& call) : dims_(call.input(kData).dims) {
    const Operand& y = call.output(0);
    const Operand& source = call.input(kSource);
    const auto attr = call.Attr<int64_t>(kAxis);
    const int64_t axis = attr < 0 ? attr + y.rank() : attr;
    const auto range_of = [&](const Operand& tensor) {
      return scatter::IndexRange{tensor.dims[axis], call.host().negative_indices ? tensor.dims[axis] : 0};
    };
    scatter_.axis = axis;
    scatter_.reduction = scatter::RuleNamed(call.Attr<std::string_view>(kReduction), kReductions).reduction;
    scatter_.include_self = call.Attr<bool>(kIncludeSelf);
    scatter_.range = range_of(y);
    scatter_.check_first = call.input(kData).data == y.data && call.host().keep_data_on_failure;
    scatter_.gather = {range_of(source), call.input(kSourceIndices).dtype, 0};
    scatter_.tensors[scatter::kData] = &call.input(kData);
    scatter_.tensors[scatter::kY] = &y;

    dims_[axis] = call.input(kIndices).elements;
    const int64_t elements = dims_.dims().Product();
    if (elements < 0 || elements > kMostInputElements) {
      Refuse({"the gathered rows have shape ", dims_.dims(), ", above the limit of 2^40 elements"});
    }
    if (elements == 0 || y.elements == 0 || source.elements == 0) return;
    Expand(scatter::kIndices, call.input(kIndices));
    Expand(scatter::kSourceIndices, call.input(kSourceIndices));
    if (call.has_input(kWeights)) Expand(scatter::kWeights, call.input(kWeights));
    Expand(scatter::kUpdates, source);
    scatter_.gather->row_step = std::exchange(strides_[scatter::kUpdates][axis], 0);
  }

  const scatter::Scatter& scatter() const { return scatter_; }
  // If it is, scatter() has no inputs to run on.
  bool is_empty() const { return scatter_.tensors[scatter::kIndices] == nullptr; }

 private:
  // A tensor of rank 1 lies along the axis. Any other keeps its strides, as Strides() gives 0 for each dim of 1.
  void Expand(scatter::Tensor role, const Operand& tensor) {
    Shape& strides = strides_[role] = tensor.Strides();
    if (tensor.rank() == 1) {
      const int64_t step = strides[0];
      strides = Shape();
      for (int64_t dim = 0; dim < dims_.dims().rank(); ++dim) strides.Append(dim == scatter_.axis ? step : 0);
    }
    Operand& expanded = operands_[role] = tensor;
    expanded.dims = dims_.dims();
    expanded.strides = strides.dims();
    expanded.elements = expanded.dims.Product();
    scatter_.tensors[role] = &expanded;
  }

  Shape dims_;
  Shape strides_[scatter::kTensors];
  Operand operands_[scatter::kTensors];
  scatter::Scatter scatter_;
};

void Run(Call& call) {
  if (call.input(kIndices).elements == 0) return scatter::CopyOnly(call.output(0), call.input(kData), call);
  const Expanded expanded(call);
  const scatter::Scatter& scatter = expanded.scatter();
  if (!expanded.is_empty() && scatter::Run(scatter, call)) return;
  RefuseBadIndex(call.input(kIndices), scatter.axis, scatter.range);
  RefuseBadIndex(call.input(kSourceIndices), scatter.axis, scatter.gather->range);
  if (!expanded.is_empty()) Refuse({"the indices changed during the call"});
}

int64_t MostScratch(const Call& call) {
  const Expanded expanded(call);
  return expanded.is_empty() ? 0 : scatter::MostScratch(expanded.scatter(), call);
}

constexpr Port kInputs[] = {{"data", kNumberTypes},
                            {"indices", kIntegerTypes},
                            {"source", Port::Like{kData}},
                            {"source_indices", kIntegerTypes},
                            {"weights", Port::Like{kData}, Port::kOptional}};
constexpr Port kOutputs[] = {{"y", Port::Like{kData}}};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, int64_t{0}, kAxisMistakes},
                               {ops::kReduction, std::string_view("add"), scatter::kReductionMistakes},
                               {ops::kIncludeSelf, true, scatter::kIncludeSelfMistakes}};

}  // namespace

extern const BuiltinOp kOp = {
    {ops::kGatherScatter, kInputs, kOutputs, kAttrs}, Check, nullptr, Run, MostScratch, /*in_place=*/true};

}  // namespace aicpu::lib_impl::gather_scatter
