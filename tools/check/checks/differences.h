// Tells whether two replays of one call disagree, and whether that is more than chance.
#pragma once

#include "report/report.h"

namespace aicpu_check {

// The first difference between two finished replays, in the status, an output's shape or a value written. The finding
// has the given kind, and its text ends in what the reference gave.
std::optional<Finding> Compare(const Call& call, const Outcome& outcome, const Outcome& reference, const char* kind);

// Whether `runs` more replays, half of them as a process's second call, give the reference's result.
bool Repeats(const Call& call, const Outcome& reference, int runs);

// Whether further replays with `setup` also disagree with the reference, while the reference itself repeats.
bool DiffersRepeatably(const Call& call, const Setup& setup, const Outcome& reference);

}  // namespace aicpu_check
