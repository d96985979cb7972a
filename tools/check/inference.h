// What the op's proto and inference say of a call.
#pragma once

#include <vector>

#include "call.h"

namespace aicpu_check {

// Lets the kernel write the inputs that are meant to be written.
void AllowWritesByDesign(Call& call);

// Notes any disagreement with what the call wrote. Returns a spec for each output, with unknown dims and DT_UNDEFINED
// for all that inference does not tell.
std::vector<Spec> CheckInference(const Call& call);

// Whether inference gives exactly the outputs' dims.
bool InferenceConfirms(const Call& call);

}  // namespace aicpu_check
