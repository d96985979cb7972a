// What an op takes and gives, in one form for a built-in op and for one that a CANN proto declares.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "aicpu/attr_value.h"
#include "aicpu/context.h"
#include "aicpu/export.h"
#include "aicpu/schema.h"

namespace aicpu::lib_impl {

// It begins with the kinds of Attribute::Value, in their order.
using AttrKind = OperatorSchema::AttrKind;

AICPU_API AttrKind KindOf(const AttrValue& value);
// A value of another kind, as `kind`; null if it means nothing there. Ints, bools and dtypes are all integers.
AICPU_API std::shared_ptr<AttrValue> ConvertAttr(const AttrValue& value, AttrKind kind);

inline const char* NameOf(AttrKind kind) {
  // clang-format off
  constexpr const char* kNames[] = {"empty", "an int", "a bool", "a float", "a string", "a dtype", "a list of ints",
      "a list of floats", "a list of bools", "a list of strings", "a list of dtypes", "a list of lists of ints",
      "a shape", "a tensor", "a list of shapes", "a list of tensors"};
  // clang-format on
  return kNames[static_cast<size_t>(kind)];
}

struct OpSchema {
  enum class Arity { kOne, kOptional, kDynamic };

  // A dtype that some ports share.
  struct Type {
    std::string symbol;                 // empty if it has no name
    std::vector<DataType> dtypes;       // those allowed; DT_UNDEFINED stands for any that the library does not know
    std::vector<std::string> promotes;  // the symbols of which it is the common type, if it is that
  };

  struct Port {
    std::string name;
    Arity arity;
    size_t type;  // an index into `types`
  };

  struct Attr {
    std::string name;
    std::shared_ptr<const AttrValue> value;  // gives the kind, and is the default unless the attribute is required
    bool required;
  };

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Attr> attrs;
  std::vector<Type> types;
};

// No run is checked against a registered schema, but RunOp gives its defaults to a registered kernel. It replaces a
// built-in op's in FindSchema, and among registered schemas the first stays.
AICPU_API void RegisterSchema(const std::string& op, const OpSchema& schema);
// Null if the op has none.
AICPU_API std::shared_ptr<const OpSchema> FindSchema(std::string_view op);

// As RegisterShapeRule, for a rule that checks the number of outputs itself. InferOp gives it as many as the op's
// schema has, or, if one of those is dynamic, as many as the caller's vector has.
AICPU_API void RegisterSchemaRule(const std::string& op, const std::function<uint32_t(CpuKernelContext&)>& rule);

}  // namespace aicpu::lib_impl
