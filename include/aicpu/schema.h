// What an op takes and gives. A built-in op answers from its own declaration, and one of CANN's from its proto.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "aicpu/attr_value.h"
#include "aicpu/export.h"
#include "aicpu/types.h"

namespace aicpu {

struct OperatorSchema {
  // How many tensors a port takes: one, none or one, or any number.
  enum class Arity { kOne, kOptional, kDynamic };

  // An input or an output.
  struct Port {
    std::string name;
    Arity arity;
    std::vector<DataType> dtypes;  // those allowed; empty if the proto lists none that the library knows
    std::string same_dtype_as;     // an earlier input whose dtype it must have, or empty
  };

  // The kinds of AttrValue. No attribute is declared as kEmpty.
  enum class AttrKind {
    kEmpty,
    kInt,
    kBool,
    kFloat,
    kString,
    kType,
    kListInt,
    kListFloat,
    kListBool,
    kListString,
    kListType,
    kListListInt,
    kShape,
    kTensor,
    kListShape,
    kListTensor,
  };

  struct Attr {
    std::string name;
    AttrKind kind;
    std::shared_ptr<const AttrValue> default_value;  // null if the attribute is required
  };

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Attr> attrs;
};

// An unknown op, or a kernel with no proto, gives KERNEL_STATUS_INNER_ERROR. A failure leaves `schema` as it was.
AICPU_API uint32_t GetSchema(std::string_view op, OperatorSchema* schema) noexcept;

}  // namespace aicpu
