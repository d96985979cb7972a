#include "check.h"

#include <algorithm>
#include <set>

#include "accesses.h"
#include "differences.h"
#include "export.h"
#include "fills.h"
#include "growth.h"
#include "inference.h"
#include "shards.h"

namespace aicpu_check {
namespace {

bool OutputsShareMemory(const Call& call) {
  std::set<int> buffers;
  const auto shares = [&](const Operand& it) {
    return it.is_output && !it.is_empty() && !buffers.insert(it.buffer).second;
  };
  return std::any_of(call.operands.begin(), call.operands.end(), shares);
}

// A test that declares too small an output is at fault, and not its kernel. Returns whether this one does.
bool MakeRoom(Call& call, const std::vector<Spec>& inferred) {
  bool was_short = false;
  for (int i = call.input_count(); i < call.size(); ++i) {
    const Operand& it = call.operands[i];
    const Spec& rule = inferred[i - call.input_count()];
    const Dims& dims = rule.elements() > it.final_spec.elements() ? rule.dims : it.final_spec.dims;
    const int64_t bytes = Spec{rule.width() > it.final_spec.width() ? rule.dtype : it.final_spec.dtype, dims}.bytes();
    if (it.buffer < 0 || bytes <= call.buffers[it.buffer].size() || bytes > kMostBytes) continue;
    call.buffers[it.buffer].bytes.resize(bytes);
    was_short = true;
  }
  return was_short;
}

// With a seed, a random op repeats itself, but its values are still its own affair.
bool IsRandom(const Call& call, const Outcome& reference) {
  const auto is_seed = [](const auto& it) { return it.name.find("seed") != std::string::npos; };
  return std::any_of(call.attrs.begin(), call.attrs.end(), is_seed) ||
         std::any_of(call.operands.begin(), call.operands.end(), is_seed) ||
         !Repeats(call, reference, reference.is_quick() ? 8 : 1);
}

}  // namespace

Reach CheckCall(Call call, const std::string& values_file) {
  const bool succeeded = call.status == 0;
  if (succeeded && OutputsShareMemory(call)) {
    ReportUnchecked("the call", "its outputs share memory");
    return Reach::kNone;
  }
  AllowWritesByDesign(call);
  Setup base = Setup().WithCpus(call.cpus);
  const Outcome roomy = Replay(call, base.With(Placement::kRoomy));
  if (!roomy.returned(call.status)) {
    ReportUnchecked("the call",
                    "it does not repeat outside its test, so it rests on more than its tensors and attributes");
    return Reach::kNone;
  }
  const std::vector<Spec> inferred = succeeded ? CheckInference(call) : std::vector<Spec>();
  const Call as_declared = call;
  if (succeeded && MakeRoom(call, inferred) && !Replay(as_declared, base).is_clean()) {
    ReportUnchecked("tiling and the golden", "the test declares a smaller output than inference gives");
    if (CheckAccesses(call, base, &roomy)) CheckShards(call, Replay(call, base), {/*any_values=*/true});
    return Reach::kSerial;
  }
  call = as_declared;

  // With two CPUs many kernels do not split, as they keep two in reserve.
  const bool splits = Replay(call, roomy.setup.WithCpus(8)).trace.sites_split > 0;
  const Reach own_reach = splits ? Reach::kSplit : Reach::kSerial;
  if (!CheckAccesses(call, base, &roomy)) {
    ReportUnchecked("fills, shards, tiling and the golden", "the call does not get past the guard pages");
    return own_reach;
  }
  const Coverage coverage = succeeded ? CheckFills(call, base, inferred) : Coverage::kFull;
  if (succeeded && coverage == Coverage::kFull) base.fill = kFill;
  const Outcome reference = Replay(call, base);
  if (!reference.returned(call.status)) {
    ReportUnchecked("shards, tiling and the golden", "the call's status does not repeat");
    return own_reach;
  }
  const bool is_random = succeeded && IsRandom(call, reference);
  const bool survived = CheckShards(call, reference, {is_random});
  if (is_random || coverage == Coverage::kGaps) {
    ReportUnchecked("tiling and the golden", is_random ? "the op is random" : "an output is not written in full");
    return own_reach;
  }
  if (succeeded && !values_file.empty()) ExportValues(call, reference, values_file);
  const bool tiled_splits = survived && CheckTiled(call, reference);
  return tiled_splits && !splits ? Reach::kSplitWhenTiled : own_reach;
}

}  // namespace aicpu_check
