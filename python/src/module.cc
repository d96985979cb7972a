// Runs the ops on NumPy arrays. aicpu/__init__.py gives these functions their keywords, types and docstrings.
#define AICPU_IMPORTS_NUMPY

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aicpu/aicpu.h"
#include "arguments.h"
#include "dlpack.h"
#include "dtypes.h"
#include "numpy_api.h"

namespace aicpu::python {
namespace {

constexpr int64_t kUnsetAxis = 1000;  // what the library, like CANN, reads as no axis

struct Argument {
  const char* name;
  nb::object array;
};

[[noreturn]] void Refuse(const char* op, const char* name, const std::string& fault) {
  throw nb::value_error((std::string(op) + ": " + name + " " + fault).c_str());
}

DataType RequireDtype(const char* op, const Argument& argument) {
  if (const std::optional<DataType> dtype = FromNumpyDtype(PyArray_DESCR(ArrayOf(argument.array)))) return *dtype;
  Refuse(op, argument.name,
         std::string("has dtype ") + nb::str(DtypeOf(argument.array)).c_str() + ", which is not supported");
}

std::vector<int64_t> DimsOf(PyArrayObject* array) {
  return {PyArray_DIMS(array), PyArray_DIMS(array) + PyArray_NDIM(array)};
}

// Replaces the array with a copy if the library cannot read it where it is.
InputTensor BindInput(const char* op, Argument& input) {
  const DataType dtype = RequireDtype(op, input);
  if (!PyArray_ISCARRAY_RO(ArrayOf(input.array))) {
    input.array = Checked(PyArray_FromArray(ArrayOf(input.array), ToNumpyDtype(dtype), NPY_ARRAY_CARRAY_RO));
  }
  return {dtype, PyArray_DATA(ArrayOf(input.array)), DimsOf(ArrayOf(input.array))};
}

OutputTensor BindOutput(const char* op, const Argument& output) {
  PyArrayObject* array = ArrayOf(output.array);
  const auto require = [&](bool condition, const char* fault) {
    if (!condition) Refuse(op, output.name, std::string("cannot be written in place: it is ") + fault);
  };
  require(PyArray_ISWRITEABLE(array), "read-only");
  require(PyArray_IS_C_CONTIGUOUS(array), "not C-contiguous");
  require(PyArray_ISALIGNED(array), "not aligned");
  require(PyArray_ISNOTSWAPPED(array), "not in native byte order");
  return {RequireDtype(op, output), PyArray_DATA(array), DimsOf(array)};
}

template <typename Call>
uint32_t WithoutGil(const Call& call) {
  const nb::gil_scoped_release released;
  return call();
}

void RaiseIfFailed(uint32_t status) {
  if (status == KERNEL_STATUS_OK) return;
  const std::string message = LastErrorMessage();
  // Bad input aside, a built-in op fails only for want of memory.
  PyErr_SetObject(status == KERNEL_STATUS_PARAM_INVALID ? PyExc_ValueError : PyExc_MemoryError,
                  nb::str(message.data(), message.size()).ptr());
  throw nb::python_error();
}

std::vector<TensorSpec> Infer(const char* op, const std::vector<InputTensor>& inputs,
                              const std::vector<Attribute>& attrs) {
  std::vector<TensorSpec> specs;
  const auto infer = [&] { return InferOp(op, inputs, attrs, &specs); };
  // Only one op reads enough here to be worth a wait for the GIL: it sums its counts.
  RaiseIfFailed(std::string_view(op) == ops::kRepeatInterleave ? WithoutGil(infer) : infer());
  return specs;
}

// Returns the outputs. Those that are None are allocated, as the library infers them.
template <size_t kInputs, size_t kOutputs>
std::array<nb::object, kOutputs> Run(const char* op, Argument (&&arguments)[kInputs], Argument (&&outs)[kOutputs],
                                     const std::vector<Attribute>& attrs = {}) {
  std::vector<InputTensor> inputs;
  inputs.reserve(kInputs);
  for (Argument& argument : arguments) inputs.push_back(BindInput(op, argument));

  std::vector<TensorSpec> specs;
  std::array<nb::object, kOutputs> results;
  std::vector<OutputTensor> outputs;
  outputs.reserve(kOutputs);
  for (size_t i = 0; i < kOutputs; ++i) {
    if (outs[i].array.is_none()) {
      if (specs.empty()) specs = Infer(op, inputs, attrs);
      const auto& [dtype, dims] = specs[i];
      outs[i].array =
          Checked(PyArray_SimpleNewFromDescr(static_cast<int>(dims.size()), dims.data(), ToNumpyDtype(dtype)));
    }
    outputs.push_back(BindOutput(op, outs[i]));
    results[i] = outs[i].array;
  }
  RaiseIfFailed(WithoutGil([&] { return RunOp(op, inputs, outputs, attrs); }));
  return results;
}

Argument Indices(const char* name, nb::handle value) { return {name, AsIndices(value, name)}; }
Argument Output(const char* name, nb::handle value) { return {name, AsOutput(value, name)}; }

nb::object ScatterElements(nb::handle data, nb::handle indices, nb::handle updates, nb::handle axis,
                           nb::handle reduction, nb::handle out) {
  if (!PyUnicode_Check(reduction.ptr())) {
    throw nb::type_error((std::string("reduction must be a string, not ") + Py_TYPE(reduction.ptr())->tp_name).c_str());
  }
  Py_ssize_t length = 0;
  const char* text = PyUnicode_AsUTF8AndSize(reduction.ptr(), &length);
  if (text == nullptr) throw nb::python_error();
  const nb::object array = AsArray(data, "data");
  return Run(ops::kScatterElements,
             {{"data", array}, Indices("indices", indices), {"updates", AsValues(updates, array, "updates")}},
             {Output("out", out)},
             {{ops::kAxis, AsInteger(axis, "axis")}, {ops::kReduction, std::string(text, length)}})[0];
}

nb::tuple SparseReshape(nb::handle indices, nb::handle shape, nb::handle new_shape, nb::handle out_indices,
                        nb::handle out_shape) {
  const auto results =
      Run(ops::kSparseReshape, {Indices("indices", indices), Indices("shape", shape), Indices("new_shape", new_shape)},
          {Output("out[0]", out_indices), Output("out[1]", out_shape)});
  return nb::make_tuple(results[0], results[1]);
}

nb::object InvertPermutation(nb::handle x, nb::handle out) {
  return Run(ops::kInvertPermutation, {Indices("x", x)}, {Output("out", out)})[0];
}

nb::object RepeatInterleave(nb::handle x, nb::handle repeats, nb::handle axis, nb::handle out) {
  const nb::object array = AsArray(x, "x");
  std::vector<Attribute> attrs;
  if (!axis.is_none()) {
    const int64_t number = AsInteger(axis, "axis");
    if (const int rank = PyArray_NDIM(ArrayOf(array)); number == kUnsetAxis) {
      Refuse(ops::kRepeatInterleave, "axis",
             rank == 0 ? "= 1000 is given, but x has rank 0 and so no axes"
                       : "= 1000 is outside [" + std::to_string(-rank) + ", " + std::to_string(rank - 1) +
                             "], the axes of x");
    }
    attrs.emplace_back(ops::kAxis, number);
  }
  return Run(ops::kRepeatInterleave, {{"x", array}, Indices("repeats", repeats)}, {Output("out", out)}, attrs)[0];
}

nb::object LinSpace(nb::handle start, nb::handle stop, nb::handle num, nb::handle dtype_like, nb::handle out) {
  PyArray_Descr* converted = nullptr;
  PyArray_DescrConverter(dtype_like.ptr(), &converted);
  const nb::object dtype = Checked(reinterpret_cast<PyObject*>(converted));
  return Run(ops::kLinSpace,
             {{"start", AsEnd(start, dtype, "start")}, {"stop", AsEnd(stop, dtype, "stop")}, Indices("num", num)},
             {Output("out", out)})[0];
}

void Define(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  const auto any = nb::arg().none();  // so that None too gets an error that names the argument
  module.attr("__version__") = AICPU_VERSION;
  module.def("scatter_elements", ScatterElements, any, any, any, any, any, any);
  module.def("sparse_reshape", SparseReshape, any, any, any, any, any);
  module.def("invert_permutation", InvertPermutation, any, any);
  module.def("repeat_interleave", RepeatInterleave, any, any, any, any);
  module.def("linspace", LinSpace, any, any, any, any, any);
  module.def("from_dlpack", FromDlpack);
  module.def("set_num_threads", SetNumThreads);
  module.def("get_num_threads", GetNumThreads);
}

}  // namespace
}  // namespace aicpu::python

NB_MODULE(_native, module) { aicpu::python::Define(module); }
