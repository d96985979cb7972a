// What an op takes and gives. A built-in op answers from its own declaration, and one of CANN's from its proto.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "aicpu/attribute.h"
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
    std::vector<DataType> dtypes;    // those allowed; empty if the proto lists none that the library knows
    std::string same_dtype_as;       // an earlier input whose dtype it must have, or empty
    std::string declared_type = {};  // as a proto writes it, less spaces: a list of dtypes, or a symbol in quotes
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
  std::map<std::string, std::string> symbols = {};  // what a proto's DATATYPE clauses say that each stands for
};

// An unknown op, or a kernel with no proto, gives KERNEL_STATUS_INNER_ERROR. A failure leaves `schema` as it was.
AICPU_API uint32_t GetSchema(std::string_view op, OperatorSchema* schema) noexcept;
// The same with no copy, or null. The schema lasts for good.
AICPU_API const OperatorSchema* FindSchema(std::string_view op);

// What REG_OP does. The schema replaces a built-in op's in the two above, and among registered ones the first stays.
AICPU_API void RegisterSchema(const std::string& op, const OperatorSchema& schema);

inline OperatorSchema::AttrKind KindOf(const Attribute::Value& value) {
  return static_cast<OperatorSchema::AttrKind>(value.index());
}
// Such as "a list of ints".
AICPU_API const char* KindName(OperatorSchema::AttrKind kind);

// The value in another kind, or an empty one if it means nothing there. Ints, bools and dtypes are all integers, and an
// int may become a float.
AICPU_API Attribute::Value ConvertAttr(const Attribute::Value& value, OperatorSchema::AttrKind kind);

}  // namespace aicpu
