// The checker's form of aicpu/schema.h.
#pragma once

#include "aicpu/schema.h"

namespace aicpu::lib_impl {

using AttrKind = OperatorSchema::AttrKind;

inline AttrKind KindOf(const AttrValue& value) { return aicpu::KindOf(ValueOf(value)); }
inline const char* NameOf(AttrKind kind) { return KindName(kind); }

struct OpSchema {
  using Arity = OperatorSchema::Arity;
  using Port = OperatorSchema::Port;

  struct Attr {
    std::string name;
    std::shared_ptr<const AttrValue> value;
    bool required;
  };

  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<Attr> attrs;
};

inline std::shared_ptr<const OpSchema> FindSchema(std::string_view op) {
  const OperatorSchema* found = aicpu::FindSchema(op);
  if (found == nullptr) return nullptr;
  OpSchema schema{found->inputs, found->outputs, {}};
  for (const auto& [name, kind, value] : found->attrs) schema.attrs.push_back({name, value, value == nullptr});
  return std::make_shared<OpSchema>(schema);
}

}  // namespace aicpu::lib_impl
