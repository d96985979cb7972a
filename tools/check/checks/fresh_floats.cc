// A test's values are often too regular to show a fault: all its rows may have one maximum, say. So the golden also
// judges the call on random floats, which keep those traits of the test's that an op may require.
#include <cmath>
#include <random>
#include <set>

#include "checks/checks.h"
#include "checks/differences.h"
#include "checks/tiling.h"
#include "checks/variant.h"
#include "report/report.h"
#include "values.h"

namespace aicpu_check {
namespace {

using Values = std::vector<long double>;

constexpr size_t kMaxTilingsTried = 3;  // for each anchor

// If each run of `old_length` in `old` is in order, sorts each run of `length` in `values` that way.
template <typename Order>
bool SortAlike(const Values& old, size_t old_length, Values& values, size_t length, Order order) {
  for (auto run = old.begin(); run != old.end(); run += old_length) {
    if (!std::is_sorted(run, run + old_length, order)) return false;
  }
  for (auto run = values.begin(); run != values.end(); run += length) std::sort(run, run + length, order);
  return true;
}

// Whether an input's floats may stand for a mask, labels or indices. Tests often keep plain data whole too, so the
// first input counts only if it holds nothing but 0 and 1.
bool MayBeDiscrete(const Values& values, size_t input) {
  return std::all_of(values.begin(), values.end(), [&](long double value) {
    return input == 0 ? value == 0 || value == 1 : value == std::trunc(value);
  });
}

// Values for a tensor of `spec`, in the range of the `old` ones or, if those are discrete, picked from among them.
// They are sorted if those were: as a whole, or row by row.
Values Draw(const Values& old, bool is_discrete, const Spec& old_spec, const Spec& spec, std::mt19937& random) {
  const auto [low, high] = std::minmax_element(old.begin(), old.end());
  Values values(spec.elements());
  for (long double& value : values) {
    value = is_discrete ? old[random() % old.size()] : *low + (*high - *low) * random() / std::mt19937::max();
  }
  const auto sort_runs = [&](size_t old_length, size_t length) {
    return SortAlike(old, old_length, values, length, std::less<>()) ||
           SortAlike(old, old_length, values, length, std::greater<>());
  };
  if (!sort_runs(old.size(), values.size())) sort_runs(old_spec.dims.back(), spec.dims.back());
  return values;
}

bool IsNowhereAbove(const Values& a, const Values& b) {
  return !a.empty() && std::equal(a.begin(), a.end(), b.begin(), b.end(), std::less_equal<>());
}

// Gives new values to the variant's float inputs, but not to those with infinities or NaN. False if none changed.
bool Refresh(const Call& call, Call& variant, unsigned seed) {
  const Call own = VariantOf(call, "");
  std::mt19937 random(seed);
  std::vector<Values> old(call.input_count());
  std::vector<Values> fresh(old.size());
  for (size_t i = 0; i < old.size(); ++i) {
    const Spec& spec = call.operands[i].spec;
    if (!IsFloat(spec.dtype) || !IsReal(spec.dtype) || spec.elements() < 2) continue;
    old[i] = ValuesOf(own, i);
    if (std::all_of(old[i].begin(), old[i].end(), [](long double value) { return std::isfinite(value); })) {
      fresh[i] = Draw(old[i], MayBeDiscrete(old[i], i), spec, variant.operands[i].spec, random);
    }
  }
  // An input that was nowhere above another, as a lower bound is, stays so.
  for (size_t low = 0; low < old.size(); ++low) {
    for (size_t high = 0; high < old.size(); ++high) {
      if (fresh[low].size() != fresh[high].size() || !IsNowhereAbove(old[low], old[high])) continue;
      for (size_t i = 0; i < fresh[low].size(); ++i) {
        if (fresh[low][i] > fresh[high][i]) std::swap(fresh[low][i], fresh[high][i]);
      }
    }
  }
  for (size_t i = 0; i < fresh.size(); ++i) SetValues(variant, i, fresh[i]);
  return std::any_of(fresh.begin(), fresh.end(), [](const Values& values) { return !values.empty(); });
}

// Repeated indices could make the result depend on the order of updates, or stop being sorted.
bool TilesIntegers(const Call& call, const Tiling& tiling) {
  for (int i = 0; i < call.input_count(); ++i) {
    if (tiling[i] != kUntiled && call.operands[i].is_integer()) return true;
  }
  return false;
}

// Hands 2 and 3 copies to the golden, whether or not they give the test's result repeated. False if the tiling makes
// no proper call: one that inference contradicts, or in which the kernel leaves its tensors or does not fill them.
bool TryTiled(const Call& call, const Tiling& tiling, const Setup& base, bool inference_agrees) {
  for (const int copies : {2, 3}) {
    const Call tiled = Tile(call, tiling, copies);
    Call variant = VariantOf(tiled, "fresh floats, " + tiled.changes);
    if (!Refresh(call, variant, copies) || (inference_agrees && !InferenceConfirms(variant))) return false;
    if (FindCrashOrBadAccess(variant, base)) return false;
    const Outcome outcome = Replay(variant, base.WithFill(kFirstFill));
    const Outcome refilled = Replay(variant, base.WithFill(kSecondFill));
    if (!outcome.returned_as_declared(variant) || !refilled.returned(0)) return false;
    if (Compare(variant, refilled, outcome, "")) return false;
    ExportValues(variant, outcome);
  }
  return true;
}

}  // namespace

void TryFreshFloats(const Call& call, const Setup& base) {
  Call variant = VariantOf(call, "fresh floats");
  if (!Refresh(call, variant, /*seed=*/1)) return;
  const Outcome outcome = Replay(variant, base);
  // An output's size may depend on the values, so running past it need not be the kernel's fault.
  if (ReportCrashOrBadAccess(variant, outcome, Severity::kNote) || !outcome.returned_as_declared(variant)) return;
  ExportValues(variant, outcome);

  const bool inference_agrees = InferenceConfirms(call);
  std::set<Tiling> used;
  for (const Anchor anchor : AnchorsOf(call)) {
    if (anchor.operand != 0 && anchor.operand != call.input_count()) continue;  // a later input may be a parameter
    const std::vector<Tiling> tilings = TilingsAround(call, anchor);
    for (size_t i = 0; i < std::min(tilings.size(), kMaxTilingsTried) && used.count(tilings[i]) == 0; ++i) {
      if (TilesIntegers(call, tilings[i]) || !TryTiled(call, tilings[i], base, inference_agrees)) continue;
      used.insert(tilings[i]);
      break;
    }
  }
}

}  // namespace aicpu_check
