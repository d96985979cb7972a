#include "any_op.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "aicpu/registry.h"
#include "aicpu/schema.h"
#include "arguments.h"
#include "attrs.h"
#include "op_call.h"

namespace aicpu::python {
namespace {

// Each kernel's name, and whether it was the first of that name. A module registers on the thread that opens it.
thread_local std::vector<std::pair<std::string, bool>> registrations;

// From (name, array).
Argument ArgumentOf(nb::handle named) {
  nb::object array = named[1];
  if (!array.is_none() && !PyArray_Check(array.ptr())) throw nb::type_error("a tensor must be a NumPy array");
  return {nb::cast<const char*>(named[0]), std::move(array)};
}

// Returns the (dtype, dims) of each output. `attrs` holds (name, kind, value).
template <typename Act>
nb::list WithArguments(OpCall& call, const nb::list& inputs, const nb::list& attrs, const Act& act) {
  for (const nb::handle input : inputs) call.AddInput(ArgumentOf(input));
  std::vector<std::shared_ptr<AttrValue>> values;
  for (const nb::handle attr : attrs) {
    values.push_back(ToAttr(static_cast<AttrKind>(nb::cast<int>(attr[1])), attr[2]));
    call.AddAttr({nb::cast<std::string_view>(attr[0]), {}, values.back().get()});
  }
  act();
  nb::list specs;
  for (const BorrowedTensor& spec : call.specs()) {
    specs.append(nb::make_tuple(static_cast<int>(spec.dtype), std::vector(spec.dims, spec.dims + spec.rank)));
  }
  return specs;
}

nb::list Run(std::string_view op, const nb::list& inputs, const nb::list& outputs, const nb::list& attrs) {
  OpCall call(op);
  for (const nb::handle output : outputs) call.AddOutput(ArgumentOf(output));
  return WithArguments(call, inputs, attrs, [&] { call.RunAny(); });
}

nb::list Infer(std::string_view op, const nb::list& inputs, size_t output_count, const nb::list& attrs) {
  OpCall call(op);
  return WithArguments(call, inputs, attrs, [&] { call.Infer(output_count); });
}

nb::list PortsOf(const std::vector<OperatorSchema::Port>& ports) {
  nb::list list;
  for (const auto& [name, arity, dtypes, same_dtype_as, declared_type] : ports) {
    list.append(
        nb::make_tuple(name, static_cast<int>(arity), std::vector<int>(dtypes.begin(), dtypes.end()), same_dtype_as));
  }
  return list;
}

nb::tuple SchemaOf(std::string_view op) {
  OperatorSchema schema;
  RaiseIfFailed(GetSchema(op, &schema));
  nb::list attrs;
  for (const auto& [name, kind, value] : schema.attrs) {
    attrs.append(nb::make_tuple(name, static_cast<int>(kind), !value, value ? FromAttr(kind, *value) : nb::none()));
  }
  return nb::make_tuple(PortsOf(schema.inputs), PortsOf(schema.outputs), attrs);
}

}  // namespace

void DefineAnyOp(nb::module_& module) {
  lib_impl::WatchKernels([](const std::string& op, bool is_first) { registrations.emplace_back(op, is_first); });
  module.def("take_registrations", [] { return std::exchange(registrations, {}); });
  module.def("op_names", [] { return CpuKernelRegister::Instance().OpNames(); });
  module.def("schema", SchemaOf);
  module.def("run", Run);
  module.def("infer", Infer);
  module.def("as_array", AsArray, nb::arg().none(), nb::arg());
  module.def("as_output", AsOutput);
}

}  // namespace aicpu::python
