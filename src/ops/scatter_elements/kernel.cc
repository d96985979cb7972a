// ScatterElements(data, indices, updates) -> y; axis, reduction
#include "aicpu/ops.h"
#include "ops/planning.h"
#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

enum Input { kData, kIndices, kUpdates };
enum Attr { kAxis, kReduction };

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
    {"max", Reduction::kMax, kOrderedTypes},
};

Reduction CheckReduction(std::optional<std::string_view> name, const TensorView& data) {
  for (const ReductionRule& rule : kReductions) {
    if (name && rule.name != *name) continue;
    if (rule.dtypes.Has(data.dtype)) return rule.reduction;
    Refuse({"data has dtype ", data.dtype, ", but with reduction \"", rule.name, "\" it must be ", OneOf(rule.dtypes)});
  }
  std::vector<std::string> names;
  for (const ReductionRule& rule : kReductions) names.push_back(Text({"\"", rule.name, "\""}));
  Refuse({"reduction = \"", *name, "\", but must be ", OneOf(names)});
}

// `inner` has the rank of `outer`, and is no larger in any dim but `free_axis`.
void RequireWithin(const TensorView& inner, const TensorView& outer, int64_t free_axis) {
  if (inner.dims.HasUnknownRank() || outer.dims.HasUnknownRank()) return;
  for (int64_t i = 0; i < inner.rank(); ++i) {
    if (i != free_axis && inner.dims[i] > outer.dims[i] && outer.dims[i] != kUnknownDim) {
      Refuse({inner.name, " has shape ", inner.dims, ", but in dim ", i, " it must be no larger than ", outer.name,
              ", which has shape ", outer.dims});
    }
  }
}

struct Checked {
  int64_t axis;
  Reduction reduction;
};

Checked Check(Call& call) {
  const TensorView& data = call.input(kData);
  const TensorView& indices = call.input(kIndices);
  const TensorView& updates = call.input(kUpdates);
  const Reduction reduction = CheckReduction(call.StringAttr(kReduction), data);
  indices.RequireType(kIndexTypes);
  updates.RequireTypeOf(data);

  int64_t axis = call.IntAttr(kAxis).value_or(0);
  const TensorView& ranked = !data.dims.HasUnknownRank() ? data : !indices.dims.HasUnknownRank() ? indices : updates;
  if (!ranked.dims.HasUnknownRank()) {
    indices.RequireRank(ranked.rank());
    updates.RequireRank(ranked.rank());
    axis = NormalizeAxis(axis, std::max<int64_t>(ranked.rank(), 1), ranked);
    RequireWithin(indices, data, axis);
    RequireWithin(indices, updates, -1);
  }
  call.SetOutputType(0, data.dtype);
  call.SetOutputShape(0, data.dims);
  return {axis, reduction};
}

// The strategies check indices as they go, which is too late when a failure must leave the data as it was.
void CheckIndicesFirst(const Problem& p) {
  constexpr int64_t kGrain = 1024;
  p.workers.Limit(p.indices.bytes() / kBytesPerThread).For(p.indices.elements, kGrain, [&](Shard shard) {
    if (!AllInRange(IndicesOf(p.indices) + shard.begin, shard.size(), -p.length, p.length - 1)) p.RefuseBadIndex();
  });
}

void Infer(Call& call) { Check(call); }

void Run(Call& call) {
  const auto [axis, reduction] = Check(call);
  if (call.input(kIndices).elements == 0) return CopyData(call.input(kData), call.output(0), call.workers());
  if (call.input(kData).elements == 0) RefuseFirstBadIndex(call.input(kIndices), axis, 0);

  const Problem problem(call, axis, reduction);
  if (problem.in_place()) CheckIndicesFirst(problem);
  PlanAndScatter(problem);
}

}  // namespace

extern const BuiltinOp kOp = {
    ops::kScatterElements, {"data", "indices", "updates"}, {"y"}, {ops::kAxis, ops::kReduction}, Infer, Run,
    /*in_place=*/true};

}  // namespace aicpu::lib_impl::scatter_elements
