// A variant is a call that the tests never make, derived from one that they do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/replay.h"

namespace aicpu_check {

// A copy of the call, to be changed as `changes` says. Operand i has buffer i to itself, with any tiling written out.
Call VariantOf(const Call& call, const std::string& changes);

// Gives an operand of a variant another spec. Its bytes are cut, or padded with zeros, to suit.
void SetSpec(Call& variant, int operand, const Spec& spec);

// The elements of a variant's operand, whose dtype must be a number's.
std::vector<long double> ValuesOf(const Call& variant, int operand);
void SetValues(Call& variant, int operand, const std::vector<long double>& values);

// Whether an input is a scalar, an axis or the like, and not data.
bool IsParameter(const Call& call, int input);

// A replay against guard pages that crashes, hangs or makes a bad access, if there is one.
std::optional<Outcome> FindCrashOrBadAccess(const Call& call, const Setup& base);

// Each of the following takes a successful call of a test, and checks some of its variants.

// Other floats, at the test's size and tiled. They go to the golden.
void TryFreshFloats(const Call& call, const Setup& base);
// The proto's other dtypes. They go to the golden too.
void TryOtherDtypes(const Call& call, const Setup& base);
// Dims of 0 and 1, and scalars, where the op's inference accepts them.
void TryOtherShapes(const Call& call, const Setup& base);
// No optional attribute, and an axis that is out of range.
void TryOtherAttributes(const Call& call, const Setup& base);

// Tells the driver that the op has accepted the dtype of this call's data, and which others its proto lists.
void ReportDtypeRun(const Call& call);

}  // namespace aicpu_check
