// InvertPermutation(x [n]) -> y [n]
#include <cstring>

#include "aicpu/ops.h"
#include "ops/invert_permutation/strategies.h"
#include "ops/planning.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

constexpr int64_t kValuesPerThread = 16 * kKiB;  // each takes about a nanosecond, or half that in order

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
[[noreturn]] void RefuseFirstBadValue(const Operand& x, T* y) {
  std::memset(y, -1, x.bytes);
  for (int64_t i = 0; i < x.elements; ++i) {
    const T value = x.as<T>()[i];
    if (value < 0 || value >= x.elements) {
      Refuse({x.DescribeAt(i), " is outside [0, ", x.elements - 1, "], the range of a permutation of this length"});
    }
    if (y[value] >= 0) Refuse({x.DescribeAt(i), " repeats x[", y[value], "], but a permutation holds each value once"});
    y[value] = static_cast<T>(i);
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
bool Invert(const T* x, int64_t n, T* y, const Team& workers) {
  const int64_t bytes = n * sizeof(T);
  const int64_t period = PeriodOf(x, n);
  const bool scattered = period == 0 && !LandsNearby(x, n, 1, sizeof(T));
  const Team team = workers.Limit(n / (scattered || period > 0 ? kValuesPerThread : 2 * kValuesPerThread));
  if (scattered && bytes > kLastCacheBytes && n <= UINT32_MAX) {
    LogPlan("windows", team);
    return InvertByWindows(x, n, y, team);
  }
  if (scattered && team.count() > 1 && n <= kCacheShareBytes / int64_t{sizeof(int32_t)}) {
    const Team copiers = team.Limit(kMaxCopies);
    LogPlan("copies", copiers);
    return InvertByCopies(x, n, y, copiers);
  }
  if constexpr (sizeof(T) == 8) {
    if (!scattered && period == 0 && bytes > kLastCacheBytes / 2) {
      LogPlan("marked", team);
      return InvertAndMark(x, n, y, team);
    }
  }
  LogPlan("direct", team);
  return InvertDirectly(x, n, y, {scattered && WorthFetchingStores(bytes), period}, team);
}

template <typename T>
void RunAs(const Call& call) {
  const Operand& x = call.input(0);
  T* y = call.output(0).as<T>();
  if (!Invert(x.as<T>(), x.elements, y, AllThreads(call, call.input(0).elements + call.output(0).elements)))
    RefuseFirstBadValue(x, y);
}

void Run(Call& call) { (call.input(0).dtype == DT_INT32 ? RunAs<int32_t> : RunAs<int64_t>)(call); }

constexpr Port kInputs[] = {{"x", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{0}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kInvertPermutation, kInputs, kOutputs}, Check, nullptr, Run};

}  // namespace aicpu::lib_impl::invert_permutation
