// The public form of a schema, in which each port stands alone.
#include "aicpu/schema.h"

#include <algorithm>

#include "aicpu/registry.h"
#include "api/attr_copy.h"
#include "api/lookup.h"

namespace aicpu {
namespace lib_impl {
namespace {

static_assert(static_cast<int>(OpSchema::Arity::kOptional) == static_cast<int>(OperatorSchema::Arity::kOptional) &&
              static_cast<int>(OpSchema::Arity::kDynamic) == static_cast<int>(OperatorSchema::Arity::kDynamic));

OperatorSchema::Port PublicPort(const OpSchema& schema, const OpSchema::Port& port, bool is_proto) {
  const OpSchema::Type& type = schema.types[port.type];
  OperatorSchema::Port result{port.name, static_cast<OperatorSchema::Arity>(port.arity), {}, {}};
  std::remove_copy(type.dtypes.begin(), type.dtypes.end(), std::back_inserter(result.dtypes), DT_UNDEFINED);
  // In a proto, only a symbol ties ports together: two that merely list the same dtypes may differ.
  if (is_proto && type.symbol.empty()) return result;
  const auto first = std::find_if(schema.inputs.begin(), schema.inputs.end(),
                                  [&](const OpSchema::Port& input) { return input.type == port.type; });
  if (first != schema.inputs.end() && &*first != &port) result.same_dtype_as = first->name;
  return result;
}

OperatorSchema PublicSchema(std::string_view op) {
  const bool is_proto = FindUserSchema(op) != nullptr;
  const std::shared_ptr<const OpSchema> schema = FindSchema(op);
  if (schema == nullptr) {
    if (FindUserKernel(op) != nullptr) Fail({"the op has a kernel but no schema; give it a proto with REG_OP"});
    Fail({"unknown op; the name must be ", OneOf(CpuKernelRegister::Instance().OpNames())});
  }
  OperatorSchema result;
  for (const OpSchema::Port& port : schema->inputs) result.inputs.push_back(PublicPort(*schema, port, is_proto));
  for (const OpSchema::Port& port : schema->outputs) result.outputs.push_back(PublicPort(*schema, port, is_proto));
  for (const auto& [name, value, required] : schema->attrs) {
    result.attrs.push_back({name, KindOf(*value), required ? nullptr : CopyOf(*value)});
  }
  return result;
}

}  // namespace
}  // namespace lib_impl

uint32_t GetSchema(std::string_view op, OperatorSchema* schema) noexcept {
  return lib_impl::Guarded(op, [&] {
    if (schema == nullptr) lib_impl::Refuse({"the place for the schema is null"});
    *schema = lib_impl::PublicSchema(op);
    return KERNEL_STATUS_OK;
  });
}

}  // namespace aicpu
