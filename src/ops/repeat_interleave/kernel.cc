// RepeatInterleave(x, repeats) -> y; axis
#include "aicpu/ops.h"
#include "ops/repeat_interleave/counts.h"
#include "ops/repeat_interleave/few.h"
#include "ops/repeat_interleave/routes.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

enum Input { kX, kRepeats };

constexpr int64_t kAxisUnset = 1000;  // CANN's default, which means "flatten"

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
  // An expanded count may be repeated far too often to add up, so this starts at the last sum that fits.
  const int64_t count = repeats.IndexAt(0);
  const int64_t skipped = repeats.step() == 0 && count > 0 ? INT64_MAX / count : 0;
  int64_t total = skipped * count;
  for (int64_t i = skipped; i < repeats.elements; ++i) {
    if (repeats.IndexAt(i) < 0) Refuse({repeats.DescribeAt(i), ", but a count must be at least 0"});
    if (__builtin_add_overflow(total, repeats.IndexAt(i), &total)) {
      Refuse({repeats.DescribeAt(i), " makes the sum of the counts overflow int64"});
    }
  }
  Refuse({repeats.DescribeAt(0), " times ", length, " slices overflows int64"});
}

// A count that is expanded is still one count.
bool HasOneCount(const Operand& repeats) { return repeats.elements == 1 || repeats.step() == 0; }

FewRuns FewRunsOf(const Call& call, const Axis& axis) {
  const Operand& x = call.input(kX);
  const Operand& repeats = call.input(kRepeats);
  const Operand& y = call.output(0);
  if (y.elements <= 0 || y.elements > FewRuns::kMostElements || !x.dense() || !y.dense() ||
      y.rank() != axis.dims.rank() || y.dims != axis.WithLength(y.dims[axis.index]).dims()) {
    return {};
  }
  const int64_t slice_bytes = y.dims.Slice(axis.index + 1, y.rank()).Product() * y.width;
  return {FewRuns::LoopFor(slice_bytes, repeats.width),
          y.dims.Slice(0, axis.index).Product(),
          axis.length,
          y.dims[axis.index],
          slice_bytes,
          HasOneCount(repeats) ? 0 : repeats.step()};
}

void Check(Call& call) {
  const Operand& repeats = call.input(kRepeats);
  if (repeats.rank() > 1) Refuse({"repeats has shape ", repeats.dims, ", but must have rank 0 or 1"});

  const Axis axis(call);
  if (repeats.elements != 1 && !MayEqual(repeats.elements, axis.length)) {
    Refuse({"repeats has ", repeats.elements, " counts, but must have 1, or one for each of the ", axis.length,
            axis.flatten ? " elements of x" : Text({" slices along axis ", axis.index})});
  }
  call.TakeNotes<FewRuns>() = FewRunsOf(call, axis);
}

// Sets the output's shape, and returns the axis's new length.
int64_t SizeOutput(Call& call, const Axis& axis, CountTotals& totals) {
  const Operand& repeats = call.input(kRepeats);
  int64_t total = kUnknownDim;
  if (repeats.HasValue()) {
    if (HasOneCount(repeats)) {
      total = repeats.IndexAt(0);
      if (total >= 0 && axis.length >= 0) total = SizeProduct(total, axis.length);
    } else {
      total = totals.Add(IndicesOf(repeats), repeats.elements, call.BudgetFor(repeats.elements));
    }
    if (total < 0) {
      call.RequireOutputShape(0, axis.WithLength(kUnknownDim).dims());
      RefuseFirstBadCount(repeats, axis.length);
    }
  }
  const bool known = total != kUnknownDim && axis.length != kUnknownDim;
  call.SetOutputShape(0, known ? axis.WithLength(total).dims() : Dims(&kUnknownRank, 1));
  return total;
}

void Infer(Call& call) {
  CountTotals totals;
  SizeOutput(call, Axis(call), totals);
}

Start Locate(const Problem& p, Indices counts, const CountTotals& totals, int64_t byte) {
  if (byte == 0) return {};
  const int64_t copy = byte / p.slice_bytes;
  const int64_t copy_in_period = copy % p.copies_per_period;
  const auto place = p.period == 1 ? CountTotals::Place{0, copy_in_period} : totals.Find(counts, copy_in_period);
  return {copy / p.copies_per_period * p.period + place.position, place.position,
          place.copy * p.slice_bytes + byte % p.slice_bytes};
}

// The counts as a view with one for each slice.
Elements CountOfEachSlice(const Call& call, const Problem& p) {
  Operand counts = call.input(kRepeats);
  const Shape dims{p.periods(), p.period};
  const Shape strides{0, counts.step()};
  counts.dims = dims.dims();
  counts.strides = strides.dims();
  return {counts, call.machine()};
}

// It follows from the shapes alone, once the output has its own.
Problem ProblemOf(const Call& call, const Axis& axis) {
  const Operand& x = call.input(kX);
  const Operand& repeats = call.input(kRepeats);
  const Operand& y = call.output(0);
  const int64_t total = y.dims[axis.index];
  const int64_t slice_bytes = y.dims.Slice(axis.index + 1, y.rank()).Product() * y.width;
  if (!HasOneCount(repeats)) {
    return {x.bytes / slice_bytes, slice_bytes, axis.length, total, x.dense() && repeats.dense(), y.dense()};
  }
  if (total == axis.length) return {1, x.bytes, 1, 1, x.dense(), y.dense()};  // one copy of everything
  return {x.bytes / slice_bytes, slice_bytes, 1, total / axis.length, x.dense(), y.dense()};
}

Plan PlanFor(const Call& call, const Problem& p) {
  return PlanWithinLimit(p, call, call.BudgetFor(std::max(p.slices, call.output(0).elements)));
}

int64_t Bound(const Call& call) {
  const Axis axis(call);
  call.RequireOutputShape(0, axis.WithLength(kUnknownDim).dims());
  const bool empty = call.output(0).elements == 0 || call.input(kX).elements == 0;
  return empty ? 0 : PlanFor(call, ProblemOf(call, axis)).scratch.taken();
}

void Repeat(const Call& call, const Problem& p, const Runs& runs, const CountTotals& totals) {
  const Operand& y = call.output(0);
  const Plan plan = PlanFor(call, p);
  LogPlan(plan);
  const Scratch scratch(plan.scratch, call.host());
  // Threads split the output by bytes, so that even a single run is shared.
  const auto for_each_shard = [&](const auto& write) {
    plan.streaming.For(plan.team, y.bytes, plan.grain, [&](Shard shard, bool stream) {
      Runs part = runs;
      part.stream = stream;
      part.prefetch = plan.prefetch;
      write(part, Locate(p, runs.counts, totals, shard.begin), shard);
    });
  };
  if (plan.route == Route::kWhole) {
    return for_each_shard([&](const Runs& part, Start start, Shard shard) {
      CopyRuns(part, {start.slice, start.position, y.as<char>() + shard.begin}, start.skip, y.as<char>() + shard.end,
               plan.vector_loop);
    });
  }
  const Views views{plan,   scratch, {call.input(kX), call.machine()}, CountOfEachSlice(call, p), {y, call.machine()},
                    y.width};
  if (plan.route == Route::kReplay) {
    return plan.team.For(plan.cuts_periods ? p.copies_per_period : p.periods(), plan.grain,
                         [&](Shard shard) { RepeatByReplay(views, p, runs.counts, totals, shard); });
  }
  const auto route = plan.route == Route::kBlocks ? RepeatInBlocks : RepeatInChunks;
  for_each_shard([&](const Runs& part, Start start, Shard shard) { route(views, part, start, shard); });
}

[[gnu::noinline]] void PlanAndRepeat(Call& call) {
  CountTotals totals;
  const Axis axis(call);
  const int64_t total = SizeOutput(call, axis, totals);
  const Operand& x = call.input(kX);
  const Operand& repeats = call.input(kRepeats);
  const Operand& y = call.output(0);
  if (y.elements == 0) return;

  const Problem p = ProblemOf(call, axis);
  // Counts that vary mostly stay within twice their mean.
  const int64_t usual_count = p.period == 1 ? p.copies_per_period : (2 * total + axis.length / 2) / axis.length;
  const Runs runs{x.as<char>(), p.slices, p.slice_bytes, IndicesOf(repeats), p.period, usual_count};
  Repeat(call, p, runs, totals);
}

void Run(Call& call) {
  const auto& few = call.notes<FewRuns>();
  if (few.loop == nullptr ||
      !few.loop(few, call.input(kX).as<char>(), call.input(kRepeats).data, call.output(0).as<char>())) {
    return PlanAndRepeat(call);
  }
  LogUnplanned("few");
}

constexpr Port kInputs[] = {{"x", kMovableTypes}, {"repeats", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{kX}}};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, kAxisUnset, kAxisMistakes}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kRepeatInterleave, kInputs, kOutputs, kAttrs}, Check, Infer, Run, Bound};

}  // namespace aicpu::lib_impl::repeat_interleave
