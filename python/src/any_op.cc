#include "any_op.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "aicpu/aicpu.h"
#include "array_call.h"

namespace aicpu::python {
namespace {

using AttrKind = OperatorSchema::AttrKind;
// The kinds of attribute that Python has types for. A dtype comes as an int, which the library converts.
using PlainValue = std::variant<int64_t, bool, float, std::string, std::vector<int64_t>, std::vector<bool>,
                                std::vector<float>, std::vector<std::string>, std::vector<std::vector<int64_t>>>;

// Each kernel's name, and whether it was the first of that name. A module registers on the thread that opens it.
thread_local std::vector<std::pair<std::string, bool>> registrations;

// The tensor borrows the data of `array`, which is dense.
Attribute::Value ToTensor(nb::handle array, Memory& memory) {
  const TensorView view = ViewOfArray(array, RequireDtype("a tensor attribute", DtypeOf(array)), memory);
  const std::shared_ptr<Tensor> tensor = CpuKernelUtils::CreateTensor();
  tensor->SetDataType(view.dtype);
  tensor->GetTensorShape()->SetDimSizes({view.dims.begin(), view.dims.end()});
  tensor->SetData(view.data);
  tensor->SetDataSize(PyArray_NBYTES(ArrayOf(array)));
  return *tensor;
}

// None for tensors and shapes, to which a proto can give no default.
nb::object FromValue(const Attribute::Value& value) {
  if (KindOf(value) == AttrKind::kEmpty || KindOf(value) >= AttrKind::kShape) return nb::none();
  if (KindOf(value) == AttrKind::kType) return FromValue(ConvertAttr(value, AttrKind::kInt));
  if (KindOf(value) == AttrKind::kListType) return FromValue(ConvertAttr(value, AttrKind::kListInt));
  return std::visit([](const auto& held) { return nb::cast(held); }, value);
}

// Each item of the lists is (name, value).
void AddArguments(ArrayCall& call, const nb::list& inputs, const nb::list& outputs, const nb::list& attrs) {
  for (const nb::handle output : outputs) call.AddOutput(nb::cast<const char*>(output[0]), output[1]);
  for (const nb::handle input : inputs) call.AddInput(nb::cast<const char*>(input[0]), input[1]);
  for (const nb::handle attr : attrs) {
    const auto add = [&](const auto& value) { call.AddAttr(nb::cast<std::string_view>(attr[0]), value); };
    const nb::handle value = attr[1];
    PyArray_Check(value.ptr()) ? add(ToTensor(value, call.memory()))
                               : std::visit(add, nb::cast<PlainValue>(value, false));
  }
}

// Returns (array, dims) for each output, with the dims that a loaded kernel set. `inputs` were made from `given`.
nb::list Run(std::string_view op, bool is_built_in, const nb::list& inputs, const nb::list& outputs,
             const nb::list& attrs, nb::handle given) {
  ArrayCall call(op, is_built_in);
  call.AddOriginal(given);
  AddArguments(call, inputs, outputs, attrs);
  call.Run();
  nb::list results;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Span<int64_t> dims = is_built_in ? call.output(i).view.dims : call.specs().at(i).dims;
    results.append(nb::make_tuple(call.output(i).result(), std::vector(dims.begin(), dims.end())));
  }
  return results;
}

// Returns (NumPy's dtype, dims) for each output.
nb::list Infer(std::string_view op, bool is_built_in, const nb::list& inputs, size_t count, const nb::list& attrs,
               bool largest) {
  ArrayCall call(op, is_built_in);
  AddArguments(call, inputs, nb::list(), attrs);
  call.Infer(count, largest);
  nb::list specs;
  for (const TensorView& spec : call.specs()) {
    specs.append(nb::make_tuple(call.OutputDtype(spec.dtype), std::vector(spec.dims.begin(), spec.dims.end())));
  }
  return specs;
}

nb::list PortsOf(const std::vector<OperatorSchema::Port>& ports) {
  nb::list list;
  for (const OperatorSchema::Port& port : ports) {
    const std::vector<int> dtypes(port.dtypes.begin(), port.dtypes.end());
    list.append(nb::make_tuple(port.name, static_cast<int>(port.arity), dtypes, port.same_dtype_as));
  }
  return list;
}

nb::tuple SchemaOf(std::string_view op) {
  OperatorSchema schema;
  RaiseIfFailed(GetSchema(op, &schema));
  nb::list attrs;
  for (const auto& [name, kind, value] : schema.attrs) {
    attrs.append(nb::make_tuple(name, static_cast<int>(kind), !value, value ? FromValue(ValueOf(*value)) : nb::none()));
  }
  return nb::make_tuple(PortsOf(schema.inputs), PortsOf(schema.outputs), attrs);
}

}  // namespace

void DefineAnyOp(nb::module_& module) {
  CpuKernelRegister::Instance().WatchKernels(
      [](const std::string& op, bool is_first) { registrations.emplace_back(op, is_first); });
  module.def("take_registrations", [] { return std::exchange(registrations, {}); });
  module.def("op_names", [] { return CpuKernelRegister::Instance().OpNames(); });
  module.def("numpy_dtype", [](int dtype) { return ToNumpyDtype(static_cast<DataType>(dtype)); });
  module.def("schema", SchemaOf);
  module.def("run", Run);
  module.def("infer", Infer);
}

}  // namespace aicpu::python
