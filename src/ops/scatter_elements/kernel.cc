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
  const auto name = call.Attr<std::string_view>(kReduction);
  for (const ReductionRule& rule : kReductions) {
    if (rule.name == name) return rule;
  }
  std::vector<std::string> names;
  for (const ReductionRule& rule : kReductions) names.push_back(Text({"\"", rule.name, "\""}));
  Refuse({"reduction = \"", name, "\", but must be ", OneOf(names)});
}

// `inner` has the rank of `outer`, and is no larger in any dim but `free_axis`.
void RequireWithin(const Operand& inner, const Operand& outer, int64_t free_axis) {
  if (inner.dims.HasUnknownRank() || outer.dims.HasUnknownRank()) return;
  for (int64_t i = 0; i < inner.rank(); ++i) {
    if (i != free_axis && inner.dims[i] > outer.dims[i] && outer.dims[i] != kUnknownDim) {
      Refuse({inner.name, " has shape ", inner.dims, ", but in dim ", i, " it must be no larger than ", outer.name,
              ", which has shape ", outer.dims});
    }
  }
}

int64_t AxisOf(const Call& call, const Operand& tensor) {
  if (tensor.dims.HasUnknownRank()) return 0;
  return NormalizeAxis(call.Attr<int64_t>(kAxis), std::max<int64_t>(tensor.rank(), 1), tensor);
}

void Check(Call& call) {
  const Operand& data = call.input(kData);
  const Operand& indices = call.input(kIndices);
  const Operand& updates = call.input(kUpdates);
  if (const ReductionRule& rule = ReductionOf(call); !rule.dtypes.Has(data.dtype)) {
    Refuse({"data has dtype ", data.dtype, ", but with reduction \"", rule.name, "\" it must be ", OneOf(rule.dtypes)});
  }

  const Operand& ranked = !data.dims.HasUnknownRank() ? data : !indices.dims.HasUnknownRank() ? indices : updates;
  const int64_t axis = AxisOf(call, ranked);
  if (!ranked.dims.HasUnknownRank()) {
    indices.RequireRank(ranked.rank());
    updates.RequireRank(ranked.rank());
    RequireWithin(indices, data, axis);
    RequireWithin(indices, updates, -1);
  }
  call.SetOutputShape(0, data.dims);
}

void Run(Call& call) {
  const int64_t axis = AxisOf(call, call.input(kData));
  if (call.input(kIndices).elements == 0)
    return CopyData(call.input(kData), call.output(0),
                    AllThreads(call, call.input(0).elements + call.output(0).elements));
  if (call.input(kData).elements == 0) RefuseFirstBadIndex(call.input(kIndices), axis, 0);

  PlanAndScatter(Problem(call, axis, ReductionOf(call).reduction));
}

constexpr Port kInputs[] = {{"data", kMovableTypes}, {"indices", kIndexTypes}, {"updates", Port::Like{kData}}};
constexpr Port kOutputs[] = {{"y", Port::Like{kData}}};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, int64_t{0}}, {ops::kReduction, std::string_view("none")}};

}  // namespace

extern const BuiltinOp kOp = {
    {ops::kScatterElements, kInputs, kOutputs, kAttrs}, Check, nullptr, Run, /*in_place=*/true};

}  // namespace aicpu::lib_impl::scatter_elements
