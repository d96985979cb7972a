// So few rows that any set-up would be most of the work. It takes only the plainest of such calls.
#pragma once

#include "core/call.h"

namespace aicpu::lib_impl::sparse_reshape {

enum Input { kIndices, kShape, kNewShape };
enum Output { kNewIndices, kResolvedShape };

// False if a value is bad, or the dense size is 0 or past 31 bits. The outputs then hold anything.
using FewRows = bool (*)(const Call& call);

// Null if the call is not one of them. It reads no values.
FewRows FewRowsFor(const Call& call);

}  // namespace aicpu::lib_impl::sparse_reshape
