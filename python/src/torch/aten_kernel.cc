#include "aten_kernel.h"

#include <utility>

#include "aicpu/status.h"
#include "library.h"
#include "threads.h"

namespace aicpu::torch {
namespace {

// After a bad index PyTorch's kernel runs, to raise its own exception. If our kernel has not written by then, the data
// ends just as it would without us. That takes a pass over the indices, which is too dear only where they are many.
bool IsCheapToCheckFirst(const View& indices) {
  constexpr int64_t kFewIndices = 4096;
  constexpr int64_t kUpdatesPerIndex = 16;
  int64_t distinct = 1;
  for (int d = 0; d < indices.rank; ++d) distinct *= indices.strides[d] == 0 ? 1 : indices.dims[d];
  return distinct <= kFewIndices || distinct <= indices.Count() / kUpdatesPerIndex;
}

bool RunScatter(const Scatter& scatter, const View& result) {
  const TensorView inputs[] = {Borrow(scatter.data), Borrow(scatter.indices), Borrow(scatter.updates)};
  const TensorView outputs[] = {Borrow(result)};
  const Attribute attrs[] = {
      {"axis", scatter.axis}, {"reduction", scatter.reduction}, {"include_self", scatter.include_self}};
  OpCall call{"ScatterElements", inputs, outputs, attrs};
  call.options.executor = &TorchThreads();
  call.options.negative_indices = scatter.negative_indices;
  call.options.keep_data_on_failure = IsCheapToCheckFirst(scatter.indices);
  const nb::gil_scoped_release unlocked;
  return call.Run() == KERNEL_STATUS_OK;
}

bool RunGather(const Gather& gather, const View& result) {
  const nb::gil_scoped_release unlocked;
  return GatherRows(gather.source, result);
}

}  // namespace

AtenKernel::AtenKernel(const char* op, bool in_place, nb::object warn)
    : read_scatter_(FindScatterReader(op)),
      read_gather_(FindGatherReader(op)),
      in_place_(in_place),
      warn_(std::move(warn)) {
  if (read_scatter_ == nullptr && read_gather_ == nullptr) throw nb::value_error("there is no kernel for that op");
}

nb::object AtenKernel::Call(const nb::tuple& args, nb::handle keywords) {
  nb::object result = Serve({args, keywords, min_elements});
  if (!result.is_none()) return result;
  const nb::object kernel = original;  // another thread may replace the member during the call
  result = nb::steal(PyObject_Call(kernel.ptr(), args.ptr(), keywords.ptr()));
  if (!result) throw nb::python_error();
  return result;
}

nb::object AtenKernel::Serve(const AtenCall& call) {
  nb::object result = read_scatter_ != nullptr ? ServeScatter(call) : ServeGather(call);
  if (!result) return nb::none();
  ++served_calls;
  if (!warn_.is_none()) warn_();
  return result;
}

nb::object AtenKernel::ServeScatter(const AtenCall& call) const {
  const std::optional<Scatter> scatter = read_scatter_(call);
  if (!scatter) return {};
  const nb::handle self = call.args[0];
  if (in_place_) return RunScatter(*scatter, scatter->data) ? nb::borrow(self) : nb::object();
  const nb::object result = NewEmpty(self, ViewOf(self));
  if (!result) return {};
  View output = ViewOf(result);
  if (output.rank == 0) MergeDims(output, 0, 0);
  return RunScatter(*scatter, output) ? result : nb::object();
}

nb::object AtenKernel::ServeGather(const AtenCall& call) const {
  const std::optional<Gather> gather = read_gather_(call);
  if (!gather || gather->shape.Count() < call.min_elements) return {};
  const nb::object result = NewEmpty(call.args[0], gather->shape);
  return result && RunGather(*gather, ViewOf(result)) ? result : nb::object();
}

}  // namespace aicpu::torch
