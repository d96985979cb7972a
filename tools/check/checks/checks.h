// The checks of a recorded call. Each one replays the call in several ways, and reports what it finds.
#pragma once

#include <vector>

#include "replay/replay.h"

namespace aicpu_check {

// Whether ParallelFor split the call into shards: never, only once it was tiled, or as the test made it.
enum class ParallelReach { kNotReplayed, kSerial, kSplitWhenTiled, kSplit };

// Runs every check that suits the call.
ParallelReach CheckCall(Call call);

// Replays against guard pages, with read-only inputs, and returns whether the kernel stays inside its tensors. An input
// that the kernel writes is reported, and is then marked writable in `call`, so that other checks can go on.
// `unguarded` is the call's outcome with no guard pages. With it, a bad read that is the test's fault is only a note.
bool CheckAccesses(Call& call, const Setup& base, const Outcome* unguarded = nullptr);

// Marks the inputs that the kernel may write: those with an output's name, and all those of an op with no output.
void AllowWritesByDesign(Call& call);

// Replays the op's inference in place of its kernel.
Outcome Infer(const Call& call);

struct Inference {
  std::vector<Spec> outputs;  // with unknown dims and DT_UNDEFINED for all that inference does not tell
  bool refuses = false;       // the op has a shape rule, and that does not accept the call
};

// Notes where the op's inference disagrees with what the call wrote.
Inference CheckInference(const Call& call);

// Whether inference gives exactly the outputs' dims.
bool InferenceConfirms(const Call& call);

// How much of its outputs a kernel writes. kReadFirst means that the result depends on what an output held before.
enum class Coverage { kFull, kPartial, kReadFirst };
inline constexpr char kFirstFill = '\xA5';
inline constexpr char kSecondFill = '\x5A';

// Replays with the outputs filled with one byte, and then another.
Coverage CheckFills(const Call& call, const Setup& base, const Inference& inference);

// Ways in which the result may depend on the shards, through no fault of the kernel.
struct Allowances {
  bool any_values = false;    // the op is random, or its values mean nothing
  bool shared_cells = false;  // tiling has duplicated indices, so two shards may write one cell
  bool long_sums = false;     // tiling may have lengthened a sum, whose order then shows in more than its last bits
};

// Replays with other numbers of CPUs and other shards, and compares each with `reference`. False if one crashes or
// hangs.
bool CheckShards(const Call& call, const Outcome& reference, Allowances allowed);

// Tiles the call until ParallelFor splits it, and checks those larger calls. `reference` is the call's own outcome,
// with every output written in full. Returns whether some tiling was split.
bool CheckTiled(const Call& call, const Outcome& reference);

}  // namespace aicpu_check
