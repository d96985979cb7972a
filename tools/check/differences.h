// Tells whether two replays of one call disagree, and whether that is more than chance.
#pragma once

#include <optional>

#include "findings.h"

namespace aicpu_check {

// In the status, the outputs' shapes or the values written. Both must have finished. The finding has the given kind,
// and its text ends in what the reference gave.
std::optional<Finding> Compare(const Call& call, const Outcome& outcome, const Outcome& reference, const char* kind);

// Whether `runs` more replays, half of them as a process's second call, give the reference's result.
bool Repeats(const Call& call, const Outcome& reference, int runs);

// Whether the setup goes on to disagree with the reference, which itself repeats.
bool DiffersForGood(const Call& call, const Setup& setup, const Outcome& reference);

}  // namespace aicpu_check
