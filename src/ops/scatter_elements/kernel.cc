// ScatterElements(data, indices, updates) -> y; axis, reduction, include_self
#include "aicpu/ops.h"
#include "ops/indexed/reduction.h"
#include "ops/indexed/scans.h"
#include "ops/scatter_elements/plan.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

using scatter::Reduction;

enum Input { kData, kIndices, kUpdates };
enum Attr { kAxis, kReduction, kIncludeSelf };

constexpr DataTypeSet kOrderedTypes = kIntegerTypes | kFloatTypes | DataTypeSet{DT_BOOL};
constexpr DataTypeSet kArithmeticTypes = kOrderedTypes | DataTypeSet{DT_COMPLEX64, DT_COMPLEX128};
constexpr scatter::ReductionRule kReductions[] = {
    {"none", Reduction::kNone, kMovableTypes},  {"add", Reduction::kAdd, kArithmeticTypes},
    {"mul", Reduction::kMul, kArithmeticTypes}, {"min", Reduction::kMin, kOrderedTypes},
    {"max", Reduction::kMax, kOrderedTypes},    {"mean", Reduction::kMean, kIntegerTypes | kFloatTypes},
};

// Rank 0 counts as shape [1].
Dims DimsOf(const View& tensor) {
  static constexpr int64_t kOne = 1;
  return tensor.rank() == 0 ? Dims(&kOne, 1) : tensor.dims;
}

// `inner` is no larger than `outer` in any dim but `free_axis`.
void RequireWithin(const Operand& inner, const Operand& outer, int64_t free_axis) {
  if (inner.dims.HasUnknownRank() || outer.dims.HasUnknownRank()) return;
  const Dims dims = DimsOf(inner);
  const Dims limits = DimsOf(outer);
  for (int64_t i = 0; i < dims.rank(); ++i) {
    if (dims[i] > limits[i] && i != free_axis && limits[i] != kUnknownDim) {
      Refuse({inner.name, " has shape ", inner.dims, ", but in dim ", i, " it must be no larger than ", outer.name,
              ", which has shape ", outer.dims});
    }
  }
}

void Check(Call& call) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  const Operand& updates = call.input(kUpdates);
  RequireReducible(data, scatter::RuleNamed(call.Attr<std::string_view>(kReduction), kReductions));
  // Empty indices may have any shape, and then so may the updates.
  const bool empty = std::count(indices.dims.begin(), indices.dims.end(), 0) > 0;
  const Operand& ranked = empty || !data.dims.HasUnknownRank() ? data
                          : !indices.dims.HasUnknownRank()     ? indices
                                                               : updates;
  const int64_t axis =
      ranked.dims.HasUnknownRank() ? 0 : NormalizeAxis(call.Attr<int64_t>(kAxis), DimsOf(ranked).rank(), ranked);
  if (!ranked.dims.HasUnknownRank() && !empty) {
    for (const Operand* tensor : {&indices, &updates}) {
      if (DimsOf(*tensor).rank() != DimsOf(ranked).rank()) tensor->RequireRank(DimsOf(ranked).rank());
    }
    RequireWithin(indices, data, axis);
    RequireWithin(indices, updates, -1);
  }
  call.SetOutputShape(0, data.dims);
}

// Returns use(scatter), for a call whose indices are not empty.
template <typename Use>
[[gnu::always_inline]] inline auto AsScatter(const Call& call, const Use& use) {
  scatter::Scatter scatter;
  scatter.tensors = {&call.input(kData), &call.input(kIndices), &call.input(kUpdates), &call.output(0)};
  Operand of_rank_one[scatter::kY + 1];
  for (size_t i = 0; i < std::size(of_rank_one) && call.output(0).rank() < 2; ++i) {
    if (scatter.tensors[i]->rank() > 0) continue;
    of_rank_one[i] = *scatter.tensors[i];
    of_rank_one[i].dims = DimsOf(of_rank_one[i]);
    scatter.tensors[i] = &of_rank_one[i];
  }
  const Dims dims = scatter[scatter::kY].dims;
  const auto axis = call.Attr<int64_t>(kAxis);
  scatter.axis = axis < 0 ? axis + dims.rank() : axis;
  scatter.reduction = scatter::RuleNamed(call.Attr<std::string_view>(kReduction), kReductions).reduction;
  scatter.include_self = call.Attr<bool>(kIncludeSelf) || scatter.reduction == Reduction::kNone;
  scatter.range = {dims[scatter.axis], call.host().negative_indices ? dims[scatter.axis] : 0};
  scatter.check_first = call.input(kData).data == call.output(0).data && call.host().keep_data_on_failure;
  return use(scatter);
}

void Run(Call& call) {
  if (call.input(kIndices).elements == 0) return scatter::CopyOnly(call.output(0), call.input(kData), call);
  AsScatter(call, [&](const scatter::Scatter& scatter) {
    if (call.input(kData).elements > 0 && scatter::Run(scatter, call)) return;
    RefuseBadIndex(call.input(kIndices), scatter.axis, scatter.range);
    Refuse({"indices changed during the call"});
  });
}

int64_t MostScratch(const Call& call) {
  if (call.input(kIndices).elements == 0 || call.output(0).elements == 0) return 0;
  return AsScatter(call, [&](const scatter::Scatter& scatter) { return scatter::MostScratch(scatter, call); });
}

constexpr Port kInputs[] = {{"data", kMovableTypes}, {"indices", kIntegerTypes}, {"updates", Port::Like{kData}}};
constexpr Port kOutputs[] = {{"y", Port::Like{kData}}};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, int64_t{0}, kAxisMistakes},
                               {ops::kReduction, std::string_view("none"), scatter::kReductionMistakes},
                               {ops::kIncludeSelf, true, scatter::kIncludeSelfMistakes}};

}  // namespace

extern const BuiltinOp kOp = {
    {ops::kScatterElements, kInputs, kOutputs, kAttrs}, Check, nullptr, Run, MostScratch, /*in_place=*/true};

}  // namespace aicpu::lib_impl::scatter_elements
