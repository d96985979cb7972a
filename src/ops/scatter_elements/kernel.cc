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

const ReductionRule& ReductionOf(const Call& call) {
  const std::string* name = call.StringAttr(kReduction);
  for (const ReductionRule& rule : kReductions) {
    if (name == nullptr || rule.name == *name) return rule;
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

int64_t AxisOf(const Call& call, const TensorView& tensor) {
  const int64_t* axis = call.IntAttr(kAxis);
  if (axis == nullptr || tensor.dims.HasUnknownRank()) return 0;
  return NormalizeAxis(*axis, std::max<int64_t>(tensor.rank(), 1), tensor);
}

void Check(Call& call) {
  const TensorView& data = call.input(kData);
  const TensorView& indices = call.input(kIndices);
  const TensorView& updates = call.input(kUpdates);
  if (const ReductionRule& rule = ReductionOf(call); !rule.dtypes.Has(data.dtype)) {
    Refuse({"data has dtype ", data.dtype, ", but with reduction \"", rule.name, "\" it must be ", OneOf(rule.dtypes)});
  }
  indices.RequireType(kIndexTypes);
  updates.RequireTypeOf(data);

  const TensorView& ranked = !data.dims.HasUnknownRank() ? data : !indices.dims.HasUnknownRank() ? indices : updates;
  const int64_t axis = AxisOf(call, ranked);
  if (!ranked.dims.HasUnknownRank()) {
    indices.RequireRank(ranked.rank());
    updates.RequireRank(ranked.rank());
    RequireWithin(indices, data, axis);
    RequireWithin(indices, updates, -1);
  }
  call.SetOutputType(0, data.dtype);
  call.SetOutputShape(0, data.dims);
}

void Run(Call& call) {
  const int64_t axis = AxisOf(call, call.input(kData));
  if (call.input(kIndices).elements == 0) return CopyData(call.input(kData), call.output(0), call.workers());
  if (call.input(kData).elements == 0) RefuseFirstBadIndex(call.input(kIndices), axis, 0);

  PlanAndScatter(Problem(call, axis, ReductionOf(call).reduction));
}

}  // namespace

extern const BuiltinOp kOp = {
    ops::kScatterElements, {"data", "indices", "updates"}, {"y"}, {ops::kAxis, ops::kReduction}, Check, nullptr, Run,
    /*in_place=*/true};

}  // namespace aicpu::lib_impl::scatter_elements
