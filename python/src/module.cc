// Runs the ops on NumPy arrays. aicpu/__init__.py gives these functions their keywords, types and docstrings.
#define AICPU_IMPORTS_NUMPY

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "aicpu/aicpu.h"
#include "any_op.h"
#include "arguments.h"
#include "lists.h"
#include "numpy_api.h"
#include "op_call.h"
#include "pytorch.h"

namespace aicpu::python {
namespace {

constexpr int64_t kUnsetAxis = 1000;  // what the library, like CANN, reads as no axis

Argument Indices(const char* name, nb::handle value) { return {name, AsIndices(value, name)}; }
Argument Output(const char* name, nb::handle value) { return {name, AsOutput(value, name)}; }

// Gives a 1-D index the other dims, and one number the dims of the index, by strides of 0.
void Expand(const BorrowedTensor& data, BorrowedTensor& indices, BorrowedTensor& updates, int64_t axis,
            std::pmr::memory_resource& memory) {
  const auto zeros = [&](size_t count) {
    int64_t* strides = std::pmr::polymorphic_allocator<int64_t>(&memory).allocate(count);
    std::fill_n(strides, count, 0);
    return strides;
  };
  const auto rank = static_cast<int64_t>(data.rank);
  if (indices.rank <= 1 && rank > 1 && -rank <= axis && axis < rank) {
    int64_t* dims = CopyDims(updates.rank == data.rank ? updates.dims : data.dims, rank, memory);
    int64_t* strides = zeros(rank);
    dims[(axis + rank) % rank] = indices.rank == 0 ? 1 : indices.dims[0];
    strides[(axis + rank) % rank] = indices.strides == nullptr ? 1 : indices.strides[0];
    indices = {indices.dtype, indices.data, data.rank, dims, strides};
  }
  if (updates.rank == 0) updates = {updates.dtype, updates.data, indices.rank, indices.dims, zeros(indices.rank)};
}

nb::object RunForOne(OpCall& call) {
  call.RunBuiltIn();
  return call.output(0);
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
  OpCall call(ops::kScatterElements);
  if (axis != 0) call.AddAttr({ops::kAxis, axis});
  if (reduction_name != "none") call.AddAttr({ops::kReduction, std::string(reduction_name)});
  if (!AsBool(include_self, "include_self")) call.AddAttr({ops::kIncludeSelf, false});

  call.AddOutput(std::move(y));
  for (Argument* input : {&data, &indices, &updates}) call.AddInput(std::move(*input));
  Expand(call.input(0), call.input(1), call.input(2), axis, call.memory());
  call.AllocateLikeInput();
  return RunForOne(call);
}

nb::tuple SparseReshape(nb::handle indices, nb::handle shape, nb::handle new_shape, nb::handle out_indices,
                        nb::handle out_shape) {
  OpCall call(ops::kSparseReshape);
  call.AddOutput(Output("out[0]", out_indices));
  call.AddOutput(Output("out[1]", out_shape));
  call.AddInput(Indices("indices", indices));
  call.AddInput(Indices("shape", shape));
  call.AddInput(Indices("new_shape", new_shape));
  call.RunBuiltIn();
  return nb::make_tuple(call.output(0), call.output(1));
}

nb::object InvertPermutation(nb::handle x, nb::handle out) {
  OpCall call(ops::kInvertPermutation);
  call.AddOutput(Output("out", out));
  call.AddInput(Indices("x", x));
  call.AllocateLikeInput();
  return RunForOne(call);
}

nb::object RepeatInterleave(nb::handle x, nb::handle repeats, nb::handle axis, nb::handle out) {
  OpCall call(ops::kRepeatInterleave);
  call.AddOutput(Output("out", out));
  call.AddInput({"x", AsArray(x, "x")});
  if (!axis.is_none()) {
    const int64_t number = AsInteger(axis, "axis");
    if (const auto rank = static_cast<int64_t>(call.input(0).rank); number == kUnsetAxis) {
      Refuse(ops::kRepeatInterleave, "axis",
             rank == 0 ? "= 1000 is given, but x has rank 0 and so no axes"
                       : "= 1000 is outside [" + std::to_string(-rank) + ", " + std::to_string(rank - 1) +
                             "], the axes of x");
    }
    call.AddAttr({ops::kAxis, number});
  }
  call.AddInput(Indices("repeats", repeats));
  if (call.input(0).rank == 1) call.AllocateVector(repeats, call.input(0).dims[0]);
  return RunForOne(call);
}

nb::object LinSpace(nb::handle start, nb::handle stop, nb::handle num, nb::handle dtype_like, nb::handle out) {
  const nb::object dtype = AsDtype(dtype_like);
  OpCall call(ops::kLinSpace);
  call.AddOutput(Output("out", out));
  call.AddInput({"start", AsEnd(start, dtype, "start")});
  call.AddInput({"stop", AsEnd(stop, dtype, "stop")});
  call.AddInput(Indices("num", num));
  call.AllocateVector(num, 1);
  return RunForOne(call);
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
  DefineAnyOp(module);
}

}  // namespace
}  // namespace aicpu::python

NB_MODULE(_native, module) { aicpu::python::Define(module); }
