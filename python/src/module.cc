// The built-in ops' own functions. aicpu/__init__.py gives them their keywords, types and docstrings.
#define AICPU_IMPORTS_NUMPY

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "aicpu/aicpu.h"
#include "any_op.h"
#include "array_call.h"
#include "dlpack.h"
#include "numbers.h"

namespace aicpu::python {
namespace {

int64_t AsInteger(nb::handle value, const char* name) {
  int64_t number = 0;
  if (nb::try_cast(value, number, false)) return number;
  return nb::cast<int64_t>(CallIn("aicpu._convert", "as_integer", value, name));
}

nb::object AsDtype(nb::handle value) {
  PyArray_Descr* dtype = nullptr;
  if (MayWaitForGil(PyArray_DescrConverter, value.ptr(), &dtype) != 0) return Checked(dtype);
  PyErr_Clear();
  return CallIn("aicpu._convert", "as_dtype", value);
}

// A count that is a small Python int, or else 0.
int64_t SmallCount(nb::handle value) {
  uint16_t count = 0;
  return nb::try_cast(value, count, false) ? count : 0;
}

// Adds the attributes that every scatter has, unless they hold their defaults. Returns the axis.
int64_t AddScatterAttrs(ArrayCall& call, nb::handle axis_like, nb::handle reduction, std::string_view usual_reduction,
                        nb::handle include_self) {
  const int64_t axis = AsInteger(axis_like, "axis");
  if (axis != 0) call.AddAttr(ops::kAxis, axis);
  std::string_view name;
  if (!nb::try_cast(reduction, name)) CallIn("aicpu._messages", "refuse_type", reduction, "reduction", "a string");
  if (name != usual_reduction) call.AddAttr(ops::kReduction, name);
  const bool is_true =
      include_self.is(Py_True) ||
      (!include_self.is(Py_False) && CallIn("aicpu._convert", "as_bool", include_self, "include_self").is(Py_True));
  if (!is_true) call.AddAttr(ops::kIncludeSelf, false);
  return axis;
}

// Lets a 1-D index, or a single one, pick whole slices of data, and one number be all the updates, by strides of 0.
void Expand(const TensorView& data, TensorView& indices, TensorView& updates, int64_t axis, Memory& memory) {
  const auto zeros = [&](size_t count) {
    int64_t* numbers = memory.Take<int64_t>(count);
    std::fill_n(numbers, count, 0);
    return numbers;
  };
  const size_t rank = data.dims.size();
  if (const auto end = static_cast<int64_t>(rank); indices.dims.size() <= 1 && rank > 1 && -end <= axis && axis < end) {
    int64_t* dims = zeros(rank);
    int64_t* strides = zeros(rank);
    std::copy(data.dims.begin(), data.dims.end(), dims);
    dims[(axis + end) % end] = indices.dims.empty() ? 1 : indices.dims[0];
    strides[(axis + end) % end] = indices.strides.empty() ? 1 : indices.strides[0];
    const bool does_nothing = CountOf(indices.dims) == 0 && CountOf(updates.dims) == 0;  // [] has no rank of its own
    indices = {indices.dtype, indices.data, {dims, rank}, {strides, rank}};
    if (!updates.dims.empty() && !does_nothing && !AreEqual(updates.dims, indices.dims)) {
      const std::vector given(updates.dims.begin(), updates.dims.end());
      CallIn("aicpu._messages", "refuse_slices", given, std::vector(dims, dims + rank));
    }
  }
  const size_t index_rank = indices.dims.size();
  if (updates.dims.empty()) updates = {updates.dtype, updates.data, indices.dims, {zeros(index_rank), index_rank}};
}

nb::object ScatterElements(nb::handle data_like, nb::handle indices_like, nb::handle updates_like, nb::handle axis_like,
                           nb::handle reduction, nb::handle include_self, nb::handle out) {
  ArrayCall call(ops::kScatterElements);
  const int64_t axis = AddScatterAttrs(call, axis_like, reduction, "none", include_self);
  call.AddOutput("out", out);
  const TensorView& data = call.AddInput("data", data_like);
  TensorView& indices = call.AddInput("indices", indices_like, Role::kIntegers);
  TensorView& updates = call.AddInput("updates", updates_like, Role::kValues, data.dtype);
  Expand(data, indices, updates, axis, call.memory());
  call.ExpectOutput(data.dims);
  return call.Run();
}

nb::object GatherScatter(nb::handle data_like, nb::handle indices, nb::handle source, nb::handle source_indices,
                         nb::handle axis, nb::handle reduction, nb::handle weights, nb::handle include_self,
                         nb::handle out) {
  ArrayCall call(ops::kGatherScatter);
  AddScatterAttrs(call, axis, reduction, "add", include_self);
  call.AddOutput("out", out);
  const TensorView& data = call.AddInput("data", data_like);
  call.AddInput("indices", indices, Role::kIntegers);
  call.AddInput("source", source, Role::kValues, data.dtype);
  call.AddInput("source_indices", source_indices, Role::kIntegers);
  if (!weights.is_none()) call.AddInput("weights", weights, Role::kValues, data.dtype);
  call.ExpectOutput(data.dims);
  return call.Run();
}

nb::tuple SparseReshape(nb::handle indices, nb::handle shape, nb::handle new_shape, nb::handle out_indices,
                        nb::handle out_shape) {
  ArrayCall call(ops::kSparseReshape);
  call.AddOutput("out[0]", out_indices);
  call.AddOutput("out[1]", out_shape);
  call.AddInput("indices", indices, Role::kIndices);
  call.AddInput("shape", shape, Role::kIndices);
  call.AddInput("new_shape", new_shape, Role::kIndices);
  call.Run();
  return nb::make_tuple(call.output(0).result(), call.output(1).result());
}

nb::object InvertPermutation(nb::handle x, nb::handle out) {
  ArrayCall call(ops::kInvertPermutation);
  call.AddOutput("out", out);
  call.ExpectOutput(call.AddInput("x", x, Role::kIndices).dims);
  return call.Run();
}

nb::object RepeatInterleave(nb::handle x, nb::handle repeats, nb::handle axis_like, nb::handle out) {
  ArrayCall call(ops::kRepeatInterleave);
  call.AddOutput("out", out);
  const Span<int64_t> dims = call.AddInput("x", x).dims;
  if (!axis_like.is_none()) {
    const int64_t axis = AsInteger(axis_like, "axis");
    constexpr int64_t kUnsetAxis = 1000;  // the library, like CANN, would read it as no axis
    if (axis == kUnsetAxis) CallIn("aicpu._messages", "refuse_axis", axis, dims.size());
    call.AddAttr(ops::kAxis, axis);
  }
  call.AddInput("repeats", repeats, Role::kIndices);
  if (const int64_t count = SmallCount(repeats); count > 0 && dims.size() == 1 && dims[0] <= UINT16_MAX) {
    const int64_t length[] = {count * dims[0]};
    call.ExpectOutput(length);
  }
  return call.Run();
}

nb::object LinSpace(nb::handle start, nb::handle stop, nb::handle num, nb::handle dtype_like, nb::handle out) {
  ArrayCall call(ops::kLinSpace);
  call.AddOutput("out", out);
  const bool follows_out = dtype_like.is_none() && !out.is_none();
  const DataType dtype = follows_out ? call.output(0).view.dtype : RequireDtype("the result", AsDtype(dtype_like));
  call.AddInput("start", start, Role::kEnd, dtype);
  call.AddInput("stop", stop, Role::kEnd, dtype);
  call.AddInput("num", num, Role::kIndices);
  if (const int64_t length[] = {SmallCount(num)}; length[0] > 0) call.ExpectOutput(length);
  return call.Run();
}

void Define(nb::module_& module) {
  if (_import_array() < 0) throw nb::python_error();
  const auto any = nb::arg().none();  // so that None too gets an error that names the argument
  module.attr("__version__") = AICPU_VERSION;
  module.def("scatter_elements", ScatterElements, any, any, any, any, any, any, any);
  module.def("gather_scatter", GatherScatter, any, any, any, any, any, any, any, any, any);
  module.def("sparse_reshape", SparseReshape, any, any, any, any, any);
  module.def("invert_permutation", InvertPermutation, any, any);
  module.def("repeat_interleave", RepeatInterleave, any, any, any, any);
  module.def("linspace", LinSpace, any, any, any, any, any);
  module.def("from_capsule", FromCapsule, any, nb::arg());
  module.def("from_tensor", FromTensor);
  module.def("store_items", StoreItems);
  module.def("set_num_threads", SetNumThreads);
  module.def("get_num_threads", GetNumThreads);
  DefineAnyOp(module);
}

}  // namespace
}  // namespace aicpu::python

NB_MODULE(_native, module) { aicpu::python::Define(module); }
