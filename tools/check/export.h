// Hands a call and its results to the driver, which compares them with the folder's golden.
#pragma once

#include <string>

#include "replay.h"

namespace aicpu_check {

// The tensors' bytes go into the file, and all else into an event.
void ExportValues(const Call& call, const Outcome& outcome, const std::string& file);

}  // namespace aicpu_check
