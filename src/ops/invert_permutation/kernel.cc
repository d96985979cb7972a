// InvertPermutation(x [n]) -> y [n]
#include <utility>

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

// `y` serves as the record of what has been seen.
template <typename T>
[[noreturn]] void RefuseFirstBadValue(const Operand& x, const Operand& y) {
  const auto seen_at = [&](int64_t value) -> T& { return y.as<T>()[value * y.step()]; };
  for (int64_t i = 0; i < x.elements; ++i) seen_at(i) = -1;
  for (int64_t i = 0; i < x.elements; ++i) {
    const int64_t value = x.IndexAt(i);
    if (value < 0 || value >= x.elements) {
      Refuse({x.DescribeAt(i), " is outside [0, ", x.elements - 1, "], the range of a permutation of this length"});
    }
    if (seen_at(value) >= 0) {
      Refuse({x.DescribeAt(i), " repeats x[", seen_at(value), "], but a permutation holds each value once"});
    }
    seen_at(value) = static_cast<T>(i);
  }
  Refuse({"x changed during the call"});
}

// If x permutes the axes of a tensor, how many values it takes to come back beside where it began. Otherwise 0, and
// also if it is back so soon that all it has passed is still cached. A wrong answer costs time, but changes no result.
template <typename T>
int64_t PeriodOf(Vector<const T> x, int64_t n) {
  constexpr int64_t kLeastPeriod = 8;
  constexpr int64_t kLeastAxis = 4;
  constexpr int64_t kManyAxes = 8;
  constexpr int64_t kMaxCachedAnyway = 1024;
  const auto distance = [x](int64_t to) { return static_cast<uint64_t>(x[to]) - x[0]; };
  // How many steps of this length x moves evenly for, by bisection.
  const auto even_steps = [&](int64_t step) {
    int64_t uneven = CeilDiv(n, step);
    for (int64_t even = 1, probe = 2; uneven - even > 1; probe = even + (uneven - even) / 2) {
      (distance(probe * step) == distance(step) * probe ? even : uneven) = probe;
    }
    return uneven;
  };
  if (n <= kMaxCachedAnyway) return 0;
  for (int64_t period = 1, axes = 0; period < n; period *= even_steps(period), ++axes) {
    // Past a matrix, a short axis leaves too much of each cache line for later. With many axes, any order does.
    if (distance(period) + 1 <= 2)
      return period >= kLeastPeriod && (axes == 1 || axes >= kManyAxes || even_steps(period) >= kLeastAxis) ? period
                                                                                                            : 0;
  }
  return 0;
}

// Whether most values, in a few stretches, land in a cache line that none just before them did, and far from the last.
template <typename T>
bool LandsFar(Vector<const T> x, int64_t n, const Caches& caches) {
  constexpr int64_t kStretch = 96;
  if (n < 64 * kStretch) return false;
  const int64_t stretches = std::clamp<int64_t>(n / kWindowCells, 1, 4);  // a small call would feel more
  const uint64_t reach = std::min<int64_t>(n / 8, 2 * caches.own / sizeof(T));
  uint8_t tags[256] = {};
  int64_t far = 0;
  for (int64_t first = n / stretches / 2; first + kStretch <= n; first += n / stretches) {
    for (int64_t i = first; i < first + kStretch; ++i) {
      const uint64_t hash = static_cast<uint64_t>(x[i]) / (kCacheLine / sizeof(T)) * 0x9E3779B97F4A7C15 >> 48;
      const bool new_line = std::exchange(tags[hash / 256], static_cast<uint8_t>(hash)) != hash % 256;
      far += new_line & (static_cast<uint64_t>(x[i]) - x[i - 1] + reach > 2 * reach);
    }
  }
  return far > stretches * kStretch / 2;
}

template <typename T>
Problem Sample(const Call& call, Vector<const T> x, int64_t n) {
  Problem problem{n, sizeof(T), Spread::kNear, PeriodOf(x, n), call.output(0).dense()};
  if (problem.period == 0 && !LandsNearby(n, n, sizeof(T), [x](int64_t i) { return x[i]; })) {
    problem.spread = LandsFar(x, n, call.machine().caches) ? Spread::kFar : Spread::kApart;
  }
  return problem;
}

template <typename T>
[[gnu::noinline]] bool PlanAndInvert(const Call& call, Vector<const T> x, int64_t n, Vector<T> y) {
  const Plan plan = PlanWithinLimit(Sample(call, x, n), call, call.BudgetFor(n));
  LogPlan(plan);
  const Scratch scratch(plan.scratch, call.host());
  const Job<T> job{x, y, n, plan, scratch};
  if (plan.strategy == Strategy::kCopies) return InvertByCopies(job);
  return plan.strategy == Strategy::kWindows ? InvertByWindows(job) : InvertDirectly(job);
}

// So few values that a word can note which have been seen, and any set-up would be most of the work.
constexpr int64_t kFew = 64;

template <typename T>
bool InvertFew(Vector<const T> x, int64_t n, Vector<T> y) {
  LogUnplanned("few");
  uint64_t seen = 0;
  for (int64_t i = 0; i < n; ++i) {
    const uint64_t target = x[i];
    if (target >= static_cast<uint64_t>(n)) return false;
    seen |= uint64_t{1} << target;
    y[target] = static_cast<T>(i);
  }
  return n == 0 || seen == UINT64_MAX >> (kFew - n);
}

template <typename T>
void RunAs(const Call& call) {
  const Operand& x = call.input(0);
  const Operand& y = call.output(0);
  const Vector<const T> values{x.as<T>(), x.step()};
  const Vector<T> cells{y.as<T>(), y.step()};
  if (x.elements <= kFew ? InvertFew(values, x.elements, cells) : PlanAndInvert(call, values, x.elements, cells))
    return;
  RefuseFirstBadValue<T>(x, y);
}

void Run(Call& call) { (call.input(0).dtype == DT_INT32 ? RunAs<int32_t> : RunAs<int64_t>)(call); }

// Other values take no scratch.
int64_t Bound(const Call& call) {
  const Operand& x = call.input(0);
  const auto taken = [&](Spread spread) {
    const Problem problem{x.elements, x.width, spread, /*period=*/0, call.output(0).dense()};
    return PlanWithinLimit(problem, call, call.BudgetFor(x.elements)).scratch.taken();
  };
  return std::max(taken(Spread::kNear), taken(Spread::kFar));
}

constexpr Port kInputs[] = {{"x", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{0}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kInvertPermutation, kInputs, kOutputs}, Check, nullptr, Run, Bound};

}  // namespace aicpu::lib_impl::invert_permutation
