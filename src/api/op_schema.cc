#include "aicpu/lib_impl/op_schema.h"

#include "api/lookup.h"
#include "api/name_table.h"
#include "api/state.h"

namespace aicpu::lib_impl {
namespace {

NameTable<OpSchema> user_schemas;

OpSchema::Type TypeOf(DataTypeSet allowed) {
  OpSchema::Type type;
  for (int value = 0; value < DT_MAX; ++value) {
    if (allowed.Has(static_cast<DataType>(value))) type.dtypes.push_back(static_cast<DataType>(value));
  }
  return type;
}

// A built-in op's tables are constants, so that a call can read them with nothing to set up.
OpSchema SchemaOf(const Schema& builtin) {
  OpSchema schema;
  const auto add = [&](Span<Port> ports, std::vector<OpSchema::Port>& to) {
    for (const Port& port : ports) {
      if (port.like < 0) schema.types.push_back(TypeOf(port.dtypes));
      const size_t type = port.like < 0 ? schema.types.size() - 1 : schema.inputs[port.like].type;
      to.push_back({port.name, OpSchema::Arity::kOne, type});
    }
  };
  add(builtin.inputs, schema.inputs);
  add(builtin.outputs, schema.outputs);
  for (const AttrSpec& attr : builtin.attrs) {
    const auto make = [](auto fallback) { return Access::MakeAttr(Attribute("", fallback).value); };
    schema.attrs.push_back({std::string(attr.name), std::visit(make, attr.fallback), /*required=*/false});
  }
  return schema;
}

}  // namespace

const OpSchema* FindUserSchema(std::string_view op) { return user_schemas.Find(op); }

void RegisterSchema(const std::string& op, const OpSchema& schema) { user_schemas.Insert(op, schema); }

std::shared_ptr<const OpSchema> FindSchema(std::string_view op) {
  if (const OpSchema* schema = FindUserSchema(op)) return {std::shared_ptr<void>(), schema};  // it is never freed
  const BuiltinOp* builtin = FindBuiltinOp(op);
  return builtin != nullptr ? std::make_shared<OpSchema>(SchemaOf(builtin->schema)) : nullptr;
}

}  // namespace aicpu::lib_impl
