// InvertPermutation(x [n]) -> y [n]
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

// If x moves in equal steps, as a transposition does, how many values it takes to come back beside where it began.
// Otherwise 0, and also if it is back so soon that all it has passed is still cached.
template <typename T>
int64_t PeriodOf(const T* x, int64_t n) {
  constexpr int64_t kLeastPeriod = 8;
  constexpr int64_t kMaxCachedAnyway = 1024;
  const auto distance = [x](int64_t from, int64_t to) { return static_cast<uint64_t>(x[to]) - x[from]; };
  const auto beside = [](uint64_t difference) { return difference + 1 <= 2; };
  if (n <= kMaxCachedAnyway || beside(distance(0, 1))) return 0;
  // Bisects for the first value that is out of step. A wrong answer costs time, but changes no result.
  int64_t period = n - 1;
  for (int64_t in_step = 1; period - in_step > 1;) {
    const int64_t middle = in_step + (period - in_step) / 2;
    (distance(0, middle) == distance(0, 1) * middle ? in_step : period) = middle;
  }
  return period >= kLeastPeriod && beside(distance(0, period)) ? period : 0;
}

template <typename T>
Problem Sample(const Operand& x, const Operand& y) {
  const int64_t period = x.dense() ? PeriodOf(x.as<T>(), x.elements) : 0;
  const bool scattered =
      period == 0 && !LandsNearby(x.elements, x.elements, sizeof(T), [&](int64_t i) { return x.IndexAt(i); });
  return {x.elements, sizeof(T), scattered, period, y.dense()};
}

template <typename T>
bool Invert(const Job<T>& job) {
  switch (job.plan.strategy) {  // clang-format off
    case Strategy::kStrided: return InvertStrided(job);
    case Strategy::kMarked:  return InvertAndMark(job);
    case Strategy::kCopies:  return InvertByCopies(job);
    case Strategy::kWindows: return InvertByWindows(job);
    default:                 return InvertDirectly(job);
  }  // clang-format on
}

template <typename T>
void RunAs(const Call& call) {
  const Operand& x = call.input(0);
  const Operand& y = call.output(0);
  const Plan plan = PlanWithinLimit(Sample<T>(x, y), call, call.BudgetFor(x.elements));
  LogPlan(plan);
  const Scratch scratch(plan.scratch, call.host());
  if (!Invert<T>({x.as<T>(), x.step(), y.as<T>(), y.step(), x.elements, plan, scratch})) RefuseFirstBadValue<T>(x, y);
}

void Run(Call& call) { (call.input(0).dtype == DT_INT32 ? RunAs<int32_t> : RunAs<int64_t>)(call); }

// Values with a period take no scratch.
int64_t Bound(const Call& call) {
  const Operand& x = call.input(0);
  const auto taken = [&](bool scattered) {
    const Problem problem{x.elements, x.width, scattered, /*period=*/0, call.output(0).dense()};
    return PlanWithinLimit(problem, call, call.BudgetFor(x.elements)).scratch.taken();
  };
  return std::max(taken(false), taken(true));
}

constexpr Port kInputs[] = {{"x", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{0}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kInvertPermutation, kInputs, kOutputs}, Check, nullptr, Run, Bound};

}  // namespace aicpu::lib_impl::invert_permutation
