#include <set>

#include "checks/checks.h"
#include "checks/differences.h"
#include "checks/variant.h"

namespace aicpu_check {
namespace {

bool OutputsShareMemory(const Call& call) {
  std::set<int> buffers;
  return call.AnyOperand([&](const Operand& tensor) {
    return tensor.is_output && !tensor.is_empty() && !buffers.insert(tensor.buffer).second;
  });
}

// Gives each output as much memory as inference calls for, since a test that declares less is itself at fault. Returns
// whether any output grew.
bool EnlargeOutputs(Call& call, const std::vector<Spec>& inferred) {
  bool was_short = false;
  for (int i = call.input_count(); i < call.size(); ++i) {
    const Spec& due = inferred[i - call.input_count()];
    Spec spec = call.operands[i].final_spec;
    if (due.elements() > spec.elements()) spec.dims = due.dims;
    if (due.width() > spec.width()) spec.dtype = due.dtype;
    const int buffer = call.operands[i].buffer;
    if (buffer < 0 || spec.bytes() <= call.buffers[buffer].size() || spec.bytes() > kMaxCallBytes) continue;
    call.buffers[buffer].bytes.resize(spec.bytes());
    was_short = true;
  }
  return was_short;
}

// An op with a seed counts as random even if it repeats, as its values may still depend on the shards.
bool IsRandom(const Call& call, const Outcome& reference) {
  const auto is_seed = [](const auto& named) { return named.name.find("seed") != std::string::npos; };
  return std::any_of(call.attrs.begin(), call.attrs.end(), is_seed) || call.AnyOperand(is_seed) ||
         !Repeats(call, reference, reference.is_quick() ? 8 : 1);
}

// Why no variant can be made of the call, or null.
const char* ObstacleToVariants(const Call& call, const Outcome& reference) {
  constexpr int64_t kMaxBytes = 1 << 20;  // each variant is written to a file for the golden
  if (call.input_count() == 0) return "the op has no input";
  int64_t bytes = 0;
  for (const Operand& tensor : call.operands) {
    if (!(tensor.spec == tensor.final_spec)) return "the kernel sets an output's shape";
    if (!tensor.size_matches_shape()) return "a tensor is empty, or its size disagrees with its shape";
    bytes += tensor.spec.bytes();
  }
  return bytes > kMaxBytes || !reference.is_far_from_limit() ? "the call takes over 1 MiB, or is slow" : nullptr;
}

void CheckVariants(const Call& call, const Outcome& reference) {
  if (const char* obstacle = ObstacleToVariants(call, reference)) {
    return ReportUnchecked("other values, dtypes and shapes", obstacle);
  }
  TryOtherShapes(call, reference.setup);
  TryOtherAttributes(call, reference.setup);
  // An output that starts as an input would have to follow that input's new values.
  if (call.AnyOperand([&](auto& tensor) { return tensor.is_output && call.buffers[tensor.buffer].holds_input; })) {
    return ReportUnchecked("other values and dtypes", "the op works in place");
  }
  TryFreshFloats(call, reference.setup);
  TryOtherDtypes(call, reference.setup);
}

}  // namespace

ParallelReach CheckCall(Call call) {
  const bool succeeded = call.status == 0;
  if (succeeded && OutputsShareMemory(call)) {
    ReportUnchecked("the call", "its outputs share memory");
    return ParallelReach::kNotReplayed;
  }
  AllowWritesByDesign(call);
  Setup base = Setup().WithCpus(call.cpus);
  const Outcome unguarded = Replay(call, base.With(Placement::kUnguarded));
  if (!unguarded.returned(call.status)) {
    ReportUnchecked("the call",
                    "it does not repeat outside its test, so it rests on more than its tensors and attributes");
    return ParallelReach::kNotReplayed;
  }
  if (succeeded) ReportDtypeRun(call);
  const Inference inference = succeeded ? CheckInference(call) : Inference();
  const Call as_declared = call;
  if (succeeded && EnlargeOutputs(call, inference.outputs) && !Replay(as_declared, base).is_clean()) {
    ReportUnchecked("tiling and the golden", "the test declares a smaller output than inference gives");
    if (CheckAccesses(call, base, &unguarded)) CheckShards(call, Replay(call, base), {/*any_values=*/true});
    return ParallelReach::kSerial;
  }
  call = as_declared;

  // This asks with 8 CPUs, as many kernels keep two in reserve and so never split on a small machine.
  const bool splits = Replay(call, unguarded.setup.WithCpus(8)).trace.sites_split > 0;
  const ParallelReach own_reach = splits ? ParallelReach::kSplit : ParallelReach::kSerial;
  if (!CheckAccesses(call, base, &unguarded)) {
    ReportUnchecked("fills, shards, tiling and the golden", "the call does not get past the guard pages");
    return own_reach;
  }
  const Coverage coverage = succeeded ? CheckFills(call, base, inference) : Coverage::kFull;
  if (succeeded && coverage == Coverage::kFull) base.fill = kFirstFill;
  const Outcome reference = Replay(call, base);
  if (!reference.returned(call.status)) {
    ReportUnchecked("shards, tiling and the golden", "the call's status does not repeat");
    return own_reach;
  }
  const bool is_random = succeeded && IsRandom(call, reference);
  const bool survived = CheckShards(call, reference, {is_random});
  if (is_random || coverage == Coverage::kPartial) {
    ReportUnchecked("tiling and the golden", is_random ? "the op is random" : "an output is not written in full");
    return own_reach;
  }
  if (succeeded) ExportValues(call, reference);
  if (succeeded && survived) CheckVariants(call, reference);
  const bool tiled_splits = survived && CheckTiled(call, reference);
  return tiled_splits && !splits ? ParallelReach::kSplitWhenTiled : own_reach;
}

}  // namespace aicpu_check
