// ScatterElements(data, indices, updates) -> y; axis, reduction, include_self
#include "aicpu/ops.h"
#include "ops/copy_view.h"
#include "ops/scatter_elements/few.h"
#include "ops/scatter_elements/indices.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

enum Attr { kAxis, kReduction, kIncludeSelf };

struct ReductionRule {
  std::string_view name;
  Reduction reduction;
  DataTypeSet dtypes;
};

constexpr DataTypeSet kOrderedTypes = kIntegerTypes | kFloatTypes | DataTypeSet{DT_BOOL};
constexpr DataTypeSet kArithmeticTypes = kOrderedTypes | DataTypeSet{DT_COMPLEX64, DT_COMPLEX128};
constexpr ReductionRule kReductions[] = {
    {"none", Reduction::kNone, kMovableTypes},  {"add", Reduction::kAdd, kArithmeticTypes},
    {"mul", Reduction::kMul, kArithmeticTypes}, {"min", Reduction::kMin, kOrderedTypes},
    {"max", Reduction::kMax, kOrderedTypes},    {"mean", Reduction::kMean, kIntegerTypes | kFloatTypes},
};

const ReductionRule& ReductionOf(const Call& call) {
  const auto name = call.Attr<std::string_view>(kReduction);
  for (const ReductionRule& rule : kReductions) {
    if (rule.name == name) return rule;
  }
  std::vector<std::string> names;
  for (const ReductionRule& rule : kReductions) names.push_back(Text({"\"", rule.name, "\""}));
  Refuse({"reduction = \"", name, "\", but must be ", OneOf(names)});
}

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

struct Notes {
  int64_t axis;
  Reduction reduction;
  bool is_few;
  FewUpdates few;
};

void Check(Call& call) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  const Operand& updates = call.input(kUpdates);
  const ReductionRule& rule = ReductionOf(call);
  if (!rule.dtypes.Has(data.dtype)) {
    Refuse({"data has dtype ", data.dtype, ", but with reduction \"", rule.name, "\" it must be ", OneOf(rule.dtypes)});
  }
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
  auto& notes = call.TakeNotes<Notes>();
  notes.axis = axis;
  notes.reduction = rule.reduction;
  notes.is_few = call.Attr<bool>(kIncludeSelf) && notes.few.Prepare(call, axis, rule.reduction);
}

void CopyData(const Call& call) {
  const Operand& y = call.output(0);
  if (y.elements == 0 || y.data == call.input(kData).data) return;
  CopyView(y, call.input(kData), call.machine(), TeamToCopy(y.bytes, call.BudgetFor(y.elements)));
}

Budget BudgetOf(const Call& call) {
  return call.BudgetFor(std::max(call.input(kIndices).elements, call.output(0).elements));
}

Views ViewsOf(const Call& call) {
  Views views = {call.input(kData), call.input(kIndices), call.input(kUpdates), call.output(0)};
  for (View& view : views) view.dims = DimsOf(view);
  return views;
}

// The strategies copy the data as they go, but only the cells that the indices can reach, and slowly if it lies
// otherwise than y. Else it is copied first, and the scatter is done in place.
bool CopiesAsItGoes(const Call& call, const Views& views, int64_t axis) {
  return call.input(kIndices).elements / views[kIndices].dims[axis] == call.output(0).elements / views[kY].dims[axis] &&
         ((views[kData].dense() && views[kY].dense()) || LieAlike(views[kY], views[kData]));
}

enum class Outcome { kDone, kBadIndex, kWrongGuess };

Outcome PlanAndRun(const Call& call, Views& views, Problem& problem, const Budget& budget) {
  const Plan plan = PlanWithinLimit(problem, call, budget);
  const Scratch scratch(plan.scratch, call.host());
  char* const packed = plan.packs_indices ? scratch.At(plan.packed_indices) : nullptr;
  if (problem.rows_are_guessed && !AllRowsAreConstant(call.input(kIndices), problem, budget, packed)) {
    return Outcome::kWrongGuess;
  }
  if (packed != nullptr) {
    views[kIndices].data = packed;
    problem.rows.step[kIndices] = 1;
  }
  LogPlan(plan);
  if (plan.copy_first) CopyView(views[kY], views[kData], call.machine(), plan.copiers);
  const auto scatter = plan.strategy == Strategy::kWindows  ? ScatterByWindows
                       : plan.strategy == Strategy::kSorted ? ScatterSorted
                       : plan.strategy == Strategy::kCopies ? ScatterToCopies
                                                            : ScatterTiles;
  return scatter({problem, plan, call.machine(), scratch, views}) ? Outcome::kDone : Outcome::kBadIndex;
}

// False if an index is out of range.
[[gnu::noinline]] bool PlanAndScatter(const Call& call, int64_t axis, Reduction reduction) {
  const Operand& indices = call.input(kIndices);
  const Budget budget = BudgetOf(call);
  Views views = ViewsOf(call);
  if (views[kData].data == views[kY].data && !IndicesAreInRange(indices, views[kY].dims[axis], budget)) return false;
  if (!CopiesAsItGoes(call, views, axis)) {
    CopyData(call);
    views[kData] = views[kY];
  }

  Problem problem(views, axis, reduction, call.Attr<bool>(kIncludeSelf), views[kData].data == views[kY].data,
                  budget.threads);
  SampleIndices(indices, problem);
  const Outcome outcome = PlanAndRun(call, views, problem, budget);
  if (outcome != Outcome::kWrongGuess) return outcome == Outcome::kDone;
  problem.GuessConstantRows(false);
  return PlanAndRun(call, views, problem, budget) == Outcome::kDone;
}

void Run(Call& call) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  if (indices.elements == 0) return CopyData(call);
  const auto& notes = call.notes<Notes>();
  if (notes.is_few ? notes.few.Scatter(call) : data.elements > 0 && PlanAndScatter(call, notes.axis, notes.reduction))
    return;
  RefuseFirstBadIndex(indices, notes.axis, DimsOf(data)[notes.axis]);
}

int64_t Bound(const Call& call) {
  const Operand& data = call.input(kData);
  const Operand& y = call.output(0);
  if (call.input(kIndices).elements == 0 || y.elements == 0) return 0;
  const auto& notes = call.notes<Notes>();
  const int64_t axis = notes.axis;
  Views views = ViewsOf(call);
  int64_t most = 0;
  const auto consider = [&](bool in_place) {
    if (in_place) views[kData] = views[kY];
    const Problem unsampled(views, axis, notes.reduction, call.Attr<bool>(kIncludeSelf), in_place,
                            BudgetOf(call).threads);
    ForEachPossibleSample(call.input(kIndices), unsampled, [&](const Problem& problem) {
      most = std::max(most, PlanWithinLimit(problem, call, BudgetOf(call)).scratch.taken());
    });
  };
  const bool placed = data.data != nullptr && y.data != nullptr;
  const bool apart = CopiesAsItGoes(call, views, axis) && (!placed || data.data != y.data);
  if (apart) consider(/*in_place=*/false);
  if (!apart || !placed) consider(/*in_place=*/true);
  return most;
}

constexpr Port kInputs[] = {{"data", kMovableTypes}, {"indices", kIntegerTypes}, {"updates", Port::Like{kData}}};
constexpr Port kOutputs[] = {{"y", Port::Like{kData}}};
constexpr std::string_view kReductionMistakes[] = {"reduce",         "reduce_op",      "reduce_type",
                                                   "reduction_type", "reduction_mode", "aggr"};
constexpr std::string_view kIncludeSelfMistakes[] = {"use_init_val", "include_input"};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, int64_t{0}, kAxisMistakes},
                               {ops::kReduction, std::string_view("none"), kReductionMistakes},
                               {ops::kIncludeSelf, true, kIncludeSelfMistakes}};

}  // namespace

extern const BuiltinOp kOp = {
    {ops::kScatterElements, kInputs, kOutputs, kAttrs}, Check, nullptr, Run, Bound, /*in_place=*/true};

}  // namespace aicpu::lib_impl::scatter_elements
