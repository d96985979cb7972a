// Attributes as plain Python values. A dtype is a DataType's value.
#pragma once

#include <memory>

#include "aicpu/schema.h"
#include "numpy_api.h"

namespace aicpu::python {

using AttrKind = OperatorSchema::AttrKind;

// A tensor borrows from `value`, a dense array.
std::shared_ptr<AttrValue> ToAttr(AttrKind kind, nb::handle value);
// None for tensors and shapes, to which a proto can give no value.
nb::object FromAttr(AttrKind kind, const AttrValue& value);

}  // namespace aicpu::python
