#include "aicpu/schema.h"

#include "api/registry/lookup.h"
#include "api/registry/name_table.h"

namespace aicpu {
namespace lib_impl {
namespace {

NameTable<OperatorSchema> user_schemas;
NameTable<OperatorSchema> builtin_schemas;  // each is added when it is first asked for

OperatorSchema::Port PublicPort(const Port& port, Span<Port> inputs) {
  using Arity = OperatorSchema::Arity;
  const Port* origin = &port;  // the port that lists the dtypes
  while (origin->like >= 0) origin = &inputs[origin->like];
  std::vector<DataType> dtypes;
  for (int value = 0; value < DT_MAX; ++value) {
    if (origin->dtypes.Has(static_cast<DataType>(value))) dtypes.push_back(static_cast<DataType>(value));
  }
  return {port.name, port.optional ? Arity::kOptional : Arity::kOne, dtypes, origin != &port ? origin->name : ""};
}

OperatorSchema PublicSchema(const Schema& builtin) {
  OperatorSchema schema;
  for (const Port& port : builtin.inputs) schema.inputs.push_back(PublicPort(port, builtin.inputs));
  for (const Port& port : builtin.outputs) schema.outputs.push_back(PublicPort(port, builtin.inputs));
  for (const AttrSpec& spec : builtin.attrs) {
    const auto attr =
        std::visit([&](auto fallback) { return Attribute(std::string(spec.name), fallback); }, spec.fallback);
    schema.attrs.push_back({attr.name, KindOf(attr.value), MakeAttrValue(attr.value)});
  }
  return schema;
}

}  // namespace

const OperatorSchema* FindUserSchema(std::string_view op) { return user_schemas.Find(op); }

}  // namespace lib_impl

void RegisterSchema(const std::string& op, const OperatorSchema& schema) { lib_impl::user_schemas.Insert(op, schema); }

const OperatorSchema* FindSchema(std::string_view op) {
  using lib_impl::builtin_schemas;
  if (const OperatorSchema* schema = lib_impl::FindUserSchema(op)) return schema;
  const lib_impl::BuiltinOp* builtin = lib_impl::FindBuiltinOp(op);
  if (builtin != nullptr && builtin_schemas.Find(op) == nullptr) {
    builtin_schemas.Insert(std::string(op), lib_impl::PublicSchema(builtin->schema));
  }
  return builtin_schemas.Find(op);
}

uint32_t GetSchema(std::string_view op, OperatorSchema* schema) noexcept {
  return lib_impl::Guarded(op, [&] {
    if (schema == nullptr) lib_impl::Refuse({"the place for the schema is null"});
    const OperatorSchema* found = FindSchema(op);
    if (found == nullptr) lib_impl::FailToFind(op, "no schema; give it a proto with REG_OP");
    *schema = OperatorSchema(*found);  // by way of a copy, so that a lack of memory changes nothing
    return KERNEL_STATUS_OK;
  });
}

}  // namespace aicpu
