// Runs the ops on NumPy arrays. Whatever is not yet an array is converted in aicpu/_convert.py.
#define AICPU_IMPORTS_NUMPY
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "aicpu/aicpu.h"
#include "dlpack.h"
#include "dtypes.h"
#include "numpy_api.h"

namespace aicpu::python {
namespace {

// An argument of one op, with the names that a message needs.
class Array {
 public:
  Array(const char* op, const char* name, nb::object object) : op_(op), name_(name), object_(std::move(object)) {
    if (!PyArray_Check(object_.ptr())) throw nb::type_error("expected a NumPy array");
  }

  const nb::object& object() const { return object_; }

  // Copies the array only if the library cannot read it where it is.
  InputTensor AsInput() {
    const DataType dtype = LibraryDtype();
    if (!PyArray_ISCARRAY_RO(get()))
      object_ = Checked(PyArray_FromArray(get(), ToNumpyDtype(dtype), NPY_ARRAY_CARRAY_RO));
    return {dtype, PyArray_DATA(get()), Dims()};
  }

  OutputTensor AsOutput() const {
    if (!PyArray_ISWRITEABLE(get())) Refuse("is read-only");
    if (!PyArray_IS_C_CONTIGUOUS(get())) Refuse("cannot be written in place: it is not C-contiguous");
    if (!PyArray_ISALIGNED(get())) Refuse("cannot be written in place: it is not aligned");
    if (!PyArray_ISNOTSWAPPED(get())) Refuse("cannot be written in place: it is not in native byte order");
    return {LibraryDtype(), PyArray_DATA(get()), Dims()};
  }

 private:
  PyArrayObject* get() const { return reinterpret_cast<PyArrayObject*>(object_.ptr()); }

  std::vector<int64_t> Dims() const { return {PyArray_DIMS(get()), PyArray_DIMS(get()) + PyArray_NDIM(get())}; }

  DataType LibraryDtype() const {
    if (const std::optional<DataType> dtype = FromNumpyDtype(PyArray_DESCR(get()))) return *dtype;
    Refuse(std::string("has dtype ") + nb::str(object_.attr("dtype")).c_str() + ", which is not supported");
  }

  [[noreturn]] void Refuse(const std::string& fault) const {
    throw nb::value_error((std::string(op_) + ": " + name_ + " " + fault).c_str());
  }

  const char* op_;
  const char* name_;
  nb::object object_;
};

template <typename Call>
void CallWithoutGil(const Call& call) {
  const uint32_t status = (nb::gil_scoped_release(), call());
  if (status == KERNEL_STATUS_OK) return;
  // Bad input aside, a built-in op fails only for want of memory.
  PyErr_SetString(status == KERNEL_STATUS_PARAM_INVALID ? PyExc_ValueError : PyExc_MemoryError,
                  LastErrorMessage().c_str());
  throw nb::python_error();
}

struct Argument {
  const char* name;
  nb::object value;
};

// Returns the outputs. Those that are None are allocated, as the library infers them.
template <size_t kOutputs>
std::array<nb::object, kOutputs> Run(const char* op, std::initializer_list<Argument> arguments,
                                     const Argument (&outs)[kOutputs], const std::vector<Attribute>& attrs = {}) {
  std::array<nb::object, 3> kept;  // a copy has to outlive the call
  std::vector<InputTensor> inputs;
  inputs.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    Array array(op, argument.name, argument.value);
    inputs.push_back(array.AsInput());
    kept.at(inputs.size() - 1) = array.object();
  }

  std::vector<TensorSpec> specs;
  std::array<nb::object, kOutputs> results;
  std::vector<OutputTensor> outputs;
  outputs.reserve(kOutputs);
  for (size_t i = 0; i < kOutputs; ++i) {
    results[i] = outs[i].value;
    if (results[i].is_none()) {
      if (specs.empty()) CallWithoutGil([&] { return InferOp(op, inputs, attrs, &specs); });
      const auto& [dtype, dims] = specs[i];
      results[i] = Checked(PyArray_Empty(static_cast<int>(dims.size()), dims.data(), ToNumpyDtype(dtype), 0));
    }
    outputs.push_back(Array(op, outs[i].name, results[i]).AsOutput());
  }
  CallWithoutGil([&] { return RunOp(op, inputs, outputs, attrs); });
  return results;
}

using Object = const nb::object&;

nb::object ScatterElements(Object data, Object indices, Object updates, int64_t axis, const std::string& reduction,
                           Object out) {
  return Run(ops::kScatterElements, {{"data", data}, {"indices", indices}, {"updates", updates}}, {{"out", out}},
             {{ops::kAxis, axis}, {ops::kReduction, reduction}})[0];
}

nb::tuple SparseReshape(Object indices, Object shape, Object new_shape, Object out_indices, Object out_shape) {
  const auto results = Run(ops::kSparseReshape, {{"indices", indices}, {"shape", shape}, {"new_shape", new_shape}},
                           {{"out[0]", out_indices}, {"out[1]", out_shape}});
  return nb::make_tuple(results[0], results[1]);
}

nb::object InvertPermutation(Object x, Object out) {
  return Run(ops::kInvertPermutation, {{"x", x}}, {{"out", out}})[0];
}

nb::object RepeatInterleave(Object x, Object repeats, std::optional<int64_t> axis, Object out) {
  std::vector<Attribute> attrs;
  if (axis) attrs.emplace_back(ops::kAxis, *axis);
  return Run(ops::kRepeatInterleave, {{"x", x}, {"repeats", repeats}}, {{"out", out}}, attrs)[0];
}

nb::object LinSpace(Object start, Object stop, Object num, Object out) {
  return Run(ops::kLinSpace, {{"start", start}, {"stop", stop}, {"num", num}}, {{"out", out}})[0];
}

void Define(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  const auto required = nb::arg();
  const auto optional = nb::arg().none();
  module.attr("__version__") = AICPU_VERSION;
  module.def("scatter_elements", ScatterElements, required, required, required, required, required, optional);
  module.def("sparse_reshape", SparseReshape, required, required, required, optional, optional);
  module.def("invert_permutation", InvertPermutation, required, optional);
  module.def("repeat_interleave", RepeatInterleave, required, required, optional, optional);
  module.def("linspace", LinSpace, required, required, required, optional);
  module.def("from_dlpack", FromDlpack);
  module.def("set_num_threads", SetNumThreads);
  module.def("get_num_threads", GetNumThreads);
}

}  // namespace
}  // namespace aicpu::python

NB_MODULE(_native, module) { aicpu::python::Define(module); }
