// RepeatInterleave(x, repeats) -> y; axis
#include "aicpu/ops.h"
#include "ops/output_plan.h"
#include "ops/planning.h"
#include "ops/repeat_interleave/counts.h"
#include "ops/repeat_interleave/runs.h"
#include "platform/isa.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

enum Input { kX, kRepeats };

constexpr int64_t kAxisUnset = 1000;  // CANN's default, which means "flatten"
constexpr int64_t kGrain = 4 * kKiB;  // bytes of output

// The axis that is repeated, in `x` or in its flattened form.
struct Axis {
  explicit Axis(const Call& call) {
    const Operand& x = call.input(kX);
    const auto given = call.Attr<int64_t>(0);
    flatten = given == kAxisUnset || x.dims.HasUnknownRank();
    dims = flatten ? Dims(&x.elements, 1) : x.dims;
    index = flatten ? 0 : NormalizeAxis(given, x.rank(), x);
    length = dims[index];
  }

  Shape WithLength(int64_t new_length) const {
    Shape shape(dims);
    shape[index] = new_length;
    return shape;
  }

  bool flatten;
  Dims dims;
  int64_t index;
  int64_t length;
};

[[noreturn]] void RefuseFirstBadCount(const Operand& repeats, int64_t length) {
  int64_t total = 0;
  for (int64_t i = 0; i < repeats.elements; ++i) {
    if (repeats.IndexAt(i) < 0) Refuse({repeats.DescribeAt(i), ", but a count must be at least 0"});
    if (__builtin_add_overflow(total, repeats.IndexAt(i), &total)) {
      Refuse({repeats.DescribeAt(i), " makes the sum of the counts overflow int64"});
    }
  }
  Refuse({repeats.DescribeAt(0), " times ", length, " slices overflows int64"});
}

void Check(Call& call) {
  const Operand& repeats = call.input(kRepeats);
  if (repeats.rank() > 1) Refuse({"repeats has shape ", repeats.dims, ", but must have rank 0 or 1"});

  const Axis axis(call);
  if (repeats.elements != 1 && !MayEqual(repeats.elements, axis.length)) {
    Refuse({"repeats has ", repeats.elements, " counts, but must have 1, or one for each of the ", axis.length,
            axis.flatten ? " elements of x" : Text({" slices along axis ", axis.index})});
  }
}

// Sets the output's shape, and returns the axis's new length.
int64_t SizeOutput(Call& call, const Axis& axis, CountTotals& totals) {
  const Operand& repeats = call.input(kRepeats);
  int64_t total = kUnknownDim;
  if (repeats.HasValue()) {
    total = repeats.elements == 1 ? repeats.IndexAt(0)
                                  : totals.Add(IndicesOf(repeats), repeats.elements,
                                               AllThreads(call, call.input(0).elements + call.output(0).elements));
    if (repeats.elements == 1 && total >= 0 && axis.length >= 0) total = SizeProduct(total, axis.length);
    if (total < 0) {
      call.RequireOutputShape(0, axis.WithLength(kUnknownDim).dims());
      RefuseFirstBadCount(repeats, axis.length);
    }
  }
  const bool known = total != kUnknownDim && axis.length != kUnknownDim;
  call.SetOutputShape(0, known ? axis.WithLength(total).dims() : Dims(&kUnknownRank, 1));
  return total;
}

struct Strategy {
  const char* name;
  VectorLoop vector_loop = nullptr;
  int64_t grain = kGrain;
};

Strategy Choose(const Runs& runs, int64_t copies_per_period) {
  if (runs.slice_bytes > kMaxStampedSlice) return {"copy"};
  if (runs.slice_bytes > kMaxBroadcastSlice || ActiveIsa() == Isa::kBaseline) return {"stamp", StampRuns};
  if (runs.period == 1 && runs.slice_bytes <= kMaxShuffledSlice && runs.counts[0] <= kMaxShuffledCount) {
    return {"shuffle", ShuffleRuns};
  }
  const int64_t period_output = copies_per_period * runs.slice_bytes;
  if (runs.period > 1 && runs.slice_bytes <= kMaxShuffledSlice && runs.slices / runs.period >= kLeastReplays &&
      runs.period * runs.slice_bytes <= kMaxReplayedInput && period_output <= kMaxReplayedOutput) {
    return {"replay", ReplayRuns, std::max(kGrain, kLeastReplays * period_output)};
  }
  return {"broadcast", BroadcastRuns};
}

void Infer(Call& call) {
  CountTotals totals;
  SizeOutput(call, Axis(call), totals);
}

void Run(Call& call) {
  CountTotals totals;
  const Axis axis(call);
  const int64_t total = SizeOutput(call, axis, totals);
  const Operand& x = call.input(kX);
  const Operand& repeats = call.input(kRepeats);
  const Operand& y = call.output(0);
  if (y.elements == 0) return;

  int64_t slice_bytes = y.dims.Slice(axis.index + 1, y.rank()).Product() * y.width;
  if (repeats.elements == 1 && total == axis.length) slice_bytes = x.bytes;  // one copy of everything
  const int64_t slices = x.bytes / slice_bytes;
  // Counts that vary mostly stay within twice their mean.
  const int64_t usual_count = repeats.elements == 1 ? repeats.IndexAt(0) : (2 * total + axis.length / 2) / axis.length;
  const Runs runs{x.as<char>(), slices, slice_bytes, IndicesOf(repeats), repeats.elements, usual_count};

  if (y.bytes < kLeastVectorBytes) {
    LogPlan("words", Team());
    return CopyRuns(runs, {0, 0, y.as<char>()}, 0, y.as<char>() + y.bytes, WordRuns);
  }
  const int64_t copies_per_period = runs.period == 1 ? runs.counts[0] : total;
  const Strategy strategy = Choose(runs, copies_per_period);
  // A run with a count of its own takes as long as half a cache line does to write, even if it is empty.
  const bool run_by_run = runs.period > 1 && strategy.vector_loop != ReplayRuns;
  const int64_t work = std::min(x.bytes, y.bytes) + y.bytes + (run_by_run ? slices * kCacheLine / 2 : 0);
  const Team team = AllThreads(call, call.input(0).elements + call.output(0).elements).Limit(work / kBytesPerThread);
  const bool can_stream = strategy.vector_loop == nullptr || strategy.vector_loop == ShuffleRuns;
  const OutputPlan plan(team, x.bytes, can_stream ? y.bytes : 0);
  LogPlan(strategy.vector_loop == nullptr && plan.streams() ? "streamed-copy" : strategy.name, team);

  // The source is mostly cached, so fetching pays only for a far output, and where memcpy's stores are slow.
  const bool fetch = strategy.vector_loop == nullptr && y.bytes > kCacheBytes && !StreamingPays(1);

  // Threads split the output by bytes, so that even a single run is shared.
  plan.For(y.bytes, strategy.grain, [&](Shard shard, bool stream) {
    Cursor at{0, 0, y.as<char>() + shard.begin};
    int64_t skip = 0;
    if (shard.begin > 0) {
      const int64_t copy = shard.begin / slice_bytes;
      const int64_t copy_in_period = copy % copies_per_period;
      const auto place =
          runs.period == 1 ? CountTotals::Place{0, copy_in_period} : totals.Find(runs.counts, copy_in_period);
      at.slice = copy / copies_per_period * runs.period + place.position;
      at.position = place.position;
      skip = place.copy * slice_bytes + shard.begin % slice_bytes;
    }
    Runs part = runs;
    part.stream = stream;
    part.fetch = fetch;
    CopyRuns(part, at, skip, y.as<char>() + shard.end, strategy.vector_loop);
  });
}

constexpr Port kInputs[] = {{"x", kMovableTypes}, {"repeats", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{kX}}};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, kAxisUnset}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kRepeatInterleave, kInputs, kOutputs, kAttrs}, Check, Infer, Run};

}  // namespace aicpu::lib_impl::repeat_interleave
