#include "library.h"

#include <vector>

#include "aicpu/errors.h"
#include "aicpu/status.h"
#include "threads.h"

namespace aicpu::torch {
namespace {

class Views {
 public:
  explicit Views(const nb::list& tensors) {
    for (const nb::handle tensor : tensors) views_.push_back(ViewOf(tensor));
    for (const View& view : views_) borrowed_.push_back(Borrow(view));
  }

  Span<TensorView> span() const { return borrowed_; }

 private:
  std::vector<View> views_;
  std::vector<TensorView> borrowed_;
};

std::vector<Attribute> ReadAttrs(const nb::dict& values) {
  std::vector<Attribute> attrs;
  for (const auto [key, value] : values) {
    const char* name = nb::cast<const char*>(key);
    if (nb::isinstance<nb::bool_>(value)) {
      attrs.emplace_back(name, nb::cast<bool>(value));
    } else if (nb::isinstance<nb::str>(value)) {
      attrs.emplace_back(name, nb::cast<const char*>(value));
    } else {
      attrs.emplace_back(name, nb::cast<int64_t>(value));
    }
  }
  return attrs;
}

void RaiseIfFailed(uint32_t status) {
  if (status == KERNEL_STATUS_OK) return;
  PyErr_SetString(LastErrorKind() == ErrorKind::kOutOfMemory ? PyExc_MemoryError : PyExc_ValueError, LastErrorText());
  throw nb::python_error();
}

}  // namespace

nb::list InferShapes(const char* op, const nb::list& inputs, const nb::dict& attrs) {
  const Views input_views(inputs);
  const std::vector<Attribute> attributes = ReadAttrs(attrs);
  OpCall call{op, input_views.span(), {}, attributes};
  call.options.executor = &TorchThreads();
  nb::list shapes;
  RaiseIfFailed(call.Infer([&](DataType /*dtype*/, Span<int64_t> dims) {
    nb::list shape;
    for (const int64_t dim : dims) shape.append(dim);
    shapes.append(shape);
  }));
  return shapes;
}

void Run(const char* op, const nb::list& inputs, const nb::list& outputs, const nb::dict& attrs,
         bool negative_indices) {
  const Views input_views(inputs);
  const Views output_views(outputs);
  const std::vector<Attribute> attributes = ReadAttrs(attrs);
  OpCall call{op, input_views.span(), output_views.span(), attributes};
  call.options.executor = &TorchThreads();
  call.options.negative_indices = negative_indices;
  RaiseIfFailed([&] {
    const nb::gil_scoped_release unlocked;
    return call.Run();
  }());
}

}  // namespace aicpu::torch
