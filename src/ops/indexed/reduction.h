// The attribute `reduction`.
#pragma once

#include <string_view>

#include "aicpu/span.h"
#include "core/operand.h"
#include "ops/indexed/loops/reducers.h"

namespace aicpu::lib_impl::scatter {

struct ReductionRule {
  std::string_view name;
  Reduction reduction;
  DataTypeSet dtypes;
};

// What other libraries call this attribute, and `include_self`.
inline constexpr std::string_view kReductionMistakes[] = {"reduce",         "reduce_op",      "reduce_type",
                                                          "reduction_type", "reduction_mode", "aggr"};
inline constexpr std::string_view kIncludeSelfMistakes[] = {"use_init_val", "include_input"};

[[noreturn]] inline void RefuseReduction(std::string_view name, Span<ReductionRule> rules) {
  std::vector<std::string> names;
  for (const ReductionRule& rule : rules) names.push_back(Text({"\"", rule.name, "\""}));
  Refuse({"reduction = \"", name, "\", but must be ", OneOf(names)});
}

// Refuses a name that none of an op's rules has.
[[gnu::always_inline]] inline const ReductionRule& RuleNamed(std::string_view name, Span<ReductionRule> rules) {
#pragma GCC unroll 8
  for (const ReductionRule& rule : rules) {
    if (name == rule.name) return rule;
  }
  RefuseReduction(name, rules);
}

inline void RequireReducible(const Operand& data, const ReductionRule& rule) {
  if (rule.dtypes.Has(data.dtype)) return;
  Refuse({"data has dtype ", data.dtype, ", but with reduction \"", rule.name, "\" it must be ", OneOf(rule.dtypes)});
}

}  // namespace aicpu::lib_impl::scatter
