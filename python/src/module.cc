// Runs the ops on NumPy arrays. aicpu/__init__.py gives these functions their keywords, types and docstrings.
#define AICPU_IMPORTS_NUMPY

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "aicpu/aicpu.h"
#include "arguments.h"
#include "lists.h"
#include "numpy_api.h"
#include "pytorch.h"
#include "run.h"

namespace aicpu::python {
namespace {

constexpr int64_t kUnsetAxis = 1000;  // what the library, like CANN, reads as no axis

Argument Indices(const char* name, nb::handle value) { return {name, AsIndices(value, name)}; }
Argument Output(const char* name, nb::handle value) { return {name, AsOutput(value, name)}; }

// Gives a 1-D index the other dims, and one number the dims of the index, by strides of 0.
void Expand(const InputTensor& data, InputTensor& indices, InputTensor& updates, int64_t axis) {
  const auto rank = static_cast<int64_t>(data.dims.size());
  if (indices.dims.size() <= 1 && rank > 1 && -rank <= axis && axis < rank) {
    const int64_t length = indices.dims.empty() ? 1 : indices.dims[0];
    const int64_t stride = indices.strides.empty() ? 1 : indices.strides[0];
    indices.dims = updates.dims.size() == data.dims.size() ? updates.dims : data.dims;
    indices.strides.assign(rank, 0);
    indices.dims[(axis + rank) % rank] = length;
    indices.strides[(axis + rank) % rank] = stride;
  }
  if (updates.dims.empty()) {
    updates.dims = indices.dims;
    updates.strides.assign(indices.dims.size(), 0);
  }
}

nb::object ScatterElements(nb::handle data_like, nb::handle indices_like, nb::handle updates_like, nb::handle axis_like,
                           nb::handle reduction, nb::handle include_self, nb::handle out) {
  const std::string_view reduction_name = AsString(reduction, "reduction");
  Argument y = Output("out", out);
  Argument data{"data", data_like.is(out) && !out.is_none() ? y.array : AsArray(data_like, "data")};
  Argument indices{"indices", AsIntegers(indices_like, "indices")};
  Argument updates{"updates", AsValues(updates_like, data.array, "updates")};
  if (IsSameView(data, y)) data.on_overlap = OnOverlap::kLeave;
  // The other ops copy such indices to widen them, so in every op they may overlap `out`.
  if (!HasIndexDtype(indices.array)) indices.on_overlap = OnOverlap::kCopy;

  const int64_t axis = AsInteger(axis_like, "axis");
  std::vector<Attribute> attrs;
  attrs.reserve(3);
  attrs.emplace_back(ops::kAxis, axis);
  attrs.emplace_back(ops::kReduction, reduction_name);
  if (!AsBool(include_self, "include_self")) attrs.emplace_back(ops::kIncludeSelf, false);

  std::vector<InputTensor> inputs = BindInputs(ops::kScatterElements, {&data, &indices, &updates}, {&y});
  Expand(inputs[0], inputs[1], inputs[2], axis);
  AllocateLike(inputs[0], y);
  Run(ops::kScatterElements, inputs, {&y}, attrs);
  return y.array;
}

nb::tuple SparseReshape(nb::handle indices_like, nb::handle shape_like, nb::handle new_shape_like,
                        nb::handle out_indices, nb::handle out_shape) {
  Argument indices = Indices("indices", indices_like);
  Argument shape = Indices("shape", shape_like);
  Argument new_shape = Indices("new_shape", new_shape_like);
  Argument y_indices = Output("out[0]", out_indices);
  Argument y_shape = Output("out[1]", out_shape);
  const Arguments outs = {&y_indices, &y_shape};
  Run(ops::kSparseReshape, BindInputs(ops::kSparseReshape, {&indices, &shape, &new_shape}, outs), outs);
  return nb::make_tuple(y_indices.array, y_shape.array);
}

nb::object RunForOne(const char* op, Arguments inputs, nb::handle out, const std::vector<Attribute>& attrs = {}) {
  Argument y = Output("out", out);
  Run(op, BindInputs(op, inputs, {&y}), {&y}, attrs);
  return y.array;
}

nb::object InvertPermutation(nb::handle x_like, nb::handle out) {
  Argument x = Indices("x", x_like);
  Argument y = Output("out", out);
  const std::vector<InputTensor> inputs = BindInputs(ops::kInvertPermutation, {&x}, {&y});
  AllocateLike(inputs[0], y);
  Run(ops::kInvertPermutation, inputs, {&y});
  return y.array;
}

nb::object RepeatInterleave(nb::handle x_like, nb::handle repeats_like, nb::handle axis, nb::handle out) {
  Argument x{"x", AsArray(x_like, "x")};
  std::vector<Attribute> attrs;
  if (!axis.is_none()) {
    const int64_t number = AsInteger(axis, "axis");
    if (const int rank = PyArray_NDIM(ArrayOf(x.array)); number == kUnsetAxis) {
      Refuse(ops::kRepeatInterleave, "axis",
             rank == 0 ? "= 1000 is given, but x has rank 0 and so no axes"
                       : "= 1000 is outside [" + std::to_string(-rank) + ", " + std::to_string(rank - 1) +
                             "], the axes of x");
    }
    attrs.emplace_back(ops::kAxis, number);
  }
  Argument repeats = Indices("repeats", repeats_like);
  return RunForOne(ops::kRepeatInterleave, {&x, &repeats}, out, attrs);
}

nb::object LinSpace(nb::handle start_like, nb::handle stop_like, nb::handle num_like, nb::handle dtype_like,
                    nb::handle out) {
  const nb::object dtype = AsDtype(dtype_like);
  Argument start{"start", AsEnd(start_like, dtype, "start")};
  Argument stop{"stop", AsEnd(stop_like, dtype, "stop")};
  Argument num = Indices("num", num_like);
  return RunForOne(ops::kLinSpace, {&start, &stop, &num}, out);
}

void Define(nb::module_& module) {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
  const auto any = nb::arg().none();  // so that None too gets an error that names the argument
  module.attr("__version__") = AICPU_VERSION;
  module.def("scatter_elements", ScatterElements, any, any, any, any, any, any, any);
  module.def("sparse_reshape", SparseReshape, any, any, any, any, any);
  module.def("invert_permutation", InvertPermutation, any, any);
  module.def("repeat_interleave", RepeatInterleave, any, any, any, any);
  module.def("linspace", LinSpace, any, any, any, any, any);
  module.def("from_dlpack", ShareAnyTensor);
  module.def("cast_items", CastItems);
  module.def("set_num_threads", SetNumThreads);
  module.def("get_num_threads", GetNumThreads);
}

}  // namespace
}  // namespace aicpu::python

NB_MODULE(_native, module) { aicpu::python::Define(module); }
