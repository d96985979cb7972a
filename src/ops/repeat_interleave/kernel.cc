// RepeatInterleave(x, repeats) -> y; axis
#include "aicpu/ops.h"
#include "ops/repeat_interleave/strategies.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

enum Input { kX, kRepeats };

// CANN's default. We read it as PyTorch reads a missing dim, and flatten x.
constexpr int64_t kAxisUnset = 1000;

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

void Check(Call& call) {
  const Operand& repeats = call.input(kRepeats);
  if (repeats.rank() > 1) Refuse({"repeats has shape ", repeats.dims, ", but must have rank 0 or 1"});

  const Axis axis(call);
  if (repeats.elements != 1 && !MayEqual(repeats.elements, axis.length)) {
    Refuse({"repeats has ", repeats.elements, " counts, but must have 1, or one for each of the ", axis.length,
            axis.flatten ? " elements of x" : Text({" slices along axis ", axis.index})});
  }
}

// Sets the output's shape. Unless there is one count for all, it adds up the counts in `totals`.
[[gnu::always_inline]] inline void SizeOutput(Call& call, const Axis& axis, CountTotals& totals) {
  const Operand& repeats = call.input(kRepeats);
  int64_t total = kUnknownDim;
  if (repeats.HasValue()) {
    if (HasOneCount(repeats)) {
      total = repeats.IndexAt(0);
      if (total >= 0 && axis.length >= 0) total = SizeProduct(total, axis.length);
    } else {
      total = totals.Add(IndicesOf(repeats), repeats.elements, call.machine(), call.BudgetFor(repeats.elements));
    }
    if (total < 0) {
      call.RequireOutputShape(0, axis.WithLength(kUnknownDim).dims());
      RefuseFirstBadCount(repeats, axis.length);
    }
  }
  const bool known = total != kUnknownDim && axis.length != kUnknownDim;
  call.SetOutputShape(0, known ? axis.WithLength(total).dims() : Dims(&kUnknownRank, 1));
}

void Infer(Call& call) {
  CountTotals totals;
  SizeOutput(call, Axis(call), totals);
}

// For an output that has its shape, and is not empty.
[[gnu::always_inline]] inline Problem ProblemOf(const Call& call, const Axis& axis, const CountTotals& totals) {
  const Operand& x = call.input(kX);
  const Operand& repeats = call.input(kRepeats);
  const Operand& y = call.output(0);
  const int64_t total = y.dims[axis.index];
  const int64_t period = HasOneCount(repeats) ? 1 : axis.length;
  const int64_t copies_per_period = period == 1 ? total / axis.length : total;
  // One copy of each slice is one copy of the whole tensor.
  const bool whole = period == 1 && copies_per_period == 1;
  const int64_t slice_bytes = whole ? x.bytes : y.dims.Slice(axis.index + 1, y.rank()).Product() * y.width;
  return {x, repeats, y, totals, x.bytes / slice_bytes, slice_bytes, period, copies_per_period};
}

void Run(Call& call) {
  const Axis axis(call);
  CountTotals totals;
  SizeOutput(call, axis, totals);
  if (call.output(0).elements > 0) Strategies::Run(call, ProblemOf(call, axis, totals));
}

int64_t Bound(const Call& call) {
  const Axis axis(call);
  call.RequireOutputShape(0, axis.WithLength(kUnknownDim).dims());
  // An output that is shorter than this is empty, or no counts can fill it.
  const int64_t least_length = HasOneCount(call.input(kRepeats)) ? axis.length : 1;
  if (call.input(kX).elements == 0 || call.output(0).dims[axis.index] < least_length) return 0;
  const CountTotals unread{};
  return Strategies::ScratchFor(call, ProblemOf(call, axis, unread));
}

constexpr Port kInputs[] = {{"x", kMovableTypes}, {"repeats", kIndexTypes}};
constexpr Port kOutputs[] = {{"y", Port::Like{kX}}};
constexpr AttrSpec kAttrs[] = {{ops::kAxis, kAxisUnset, kAxisMistakes}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kRepeatInterleave, kInputs, kOutputs, kAttrs}, Check, Infer, Run, Bound};

}  // namespace aicpu::lib_impl::repeat_interleave
