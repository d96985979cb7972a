// InvertPermutation(x [n]) -> y [n]
#include <cstring>

#include "aicpu/ops.h"
#include "ops/invert_permutation/strategies.h"
#include "ops/partition.h"
#include "ops/planning.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

constexpr int64_t kValuesPerThread = 16 * kKiB;  // each takes about a nanosecond

void Check(Call& call) {
  const TensorView& x = call.input(0);
  x.RequireType(kIndexTypes);
  x.RequireRank(1);
  if (x.dtype == DT_INT32 && x.Dim(0) - 1 > INT32_MAX) {
    Refuse({"x has ", x.Dim(0), " elements, more than the values of int32 can number"});
  }
  call.SetOutputType(0, x.dtype);
  call.SetOutputShape(0, Shape{x.Dim(0)}.dims());
}

// `y` serves as the record of what has been seen.
template <typename T>
[[noreturn]] void RefuseFirstBadValue(const TensorView& x, T* y) {
  std::memset(y, -1, x.bytes());
  for (int64_t i = 0; i < x.elements; ++i) {
    const T value = x.as<T>()[i];
    if (value < 0 || value >= x.elements) {
      Refuse(
          {x.DescribeIndexAt(i), " is outside [0, ", x.elements - 1, "], the range of a permutation of this length"});
    }
    if (y[value] >= 0)
      Refuse({x.DescribeIndexAt(i), " repeats x[", y[value], "], but a permutation holds each value once"});
    y[value] = static_cast<T>(i);
  }
  Refuse({"x changed during the call"});
}

// Whether threads that split x would mostly write cache lines of their own. In a transposition, a step that is short
// but not 1 takes every thread through every line, though neighbours land near each other; a long one does not.
template <typename T>
bool ThreadsWriteApart(const T* x, bool local) {
  constexpr uint64_t kLongStep = kKiB / sizeof(T);
  const auto step = [x](int i) { return static_cast<uint64_t>(std::max(x[i], x[i + 1])) - std::min(x[i], x[i + 1]); };
  for (int i : {0, 2}) {
    if (step(i) == step(i + 1)) return step(i) == 1 || step(i) >= kLongStep;
  }
  return local;
}

template <typename T>
bool Invert(const T* x, int64_t n, T* y, const Workers& workers) {
  constexpr int64_t kWidth = sizeof(T);
  const Workers team = workers.Limit(n / kValuesPerThread);
  const bool local = LandsNearby(x, n, 1, kWidth);
  if (!local && n * kWidth > kPartitionBytes && n <= UINT32_MAX) {
    LogPlan("windows", team);
    return InvertByWindows(x, n, y, team);
  }
  if constexpr (kWidth == 8) {
    if (n * kWidth > kStreamingBytes / 2) {
      LogPlan("marked", team);
      return InvertAndMark(x, n, y, team);
    }
  }
  // Threads that scatter into one cached y would spend their time taking its lines from each other.
  const bool threads_pay = team.count() > 1 && (n * kWidth > kPartitionBytes || ThreadsWriteApart(x + n / 2, local));
  const Workers writers = threads_pay ? team : team.Limit(1);
  LogPlan("direct", writers);
  return InvertDirectly(x, n, y, writers);
}

template <typename T>
void RunAs(const Call& call) {
  const TensorView& x = call.input(0);
  T* y = call.output(0).as<T>();
  if (!Invert(x.as<T>(), x.elements, y, call.workers())) RefuseFirstBadValue(x, y);
}

void Run(Call& call) { (call.input(0).dtype == DT_INT32 ? RunAs<int32_t> : RunAs<int64_t>)(call); }

}  // namespace

extern const BuiltinOp kOp = {ops::kInvertPermutation, {"x"}, {"y"}, {}, Check, nullptr, Run};

}  // namespace aicpu::lib_impl::invert_permutation
