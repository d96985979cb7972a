// The registry, for aicpu/_ops.py and its kin, which have made the arguments plain. A dtype is a DataType's value.
#pragma once

#include "python_api.h"

namespace aicpu::python {

void DefineAnyOp(nb::module_& module);

}  // namespace aicpu::python
