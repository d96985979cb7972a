#include "array_call.h"

#include <algorithm>
#include <string>

#include "aicpu/aicpu.h"

namespace aicpu::python {
namespace {

constexpr size_t kMostBuiltInTensors = 6;
constexpr size_t kMostBuiltInAttrs = 3;

// Whether the op's first input may be the very view of its output. Such an op leaves that alone if it fails.
bool RunsInPlace(std::string_view op) { return op == ops::kScatterElements || op == ops::kGatherScatter; }

bool IsSameView(const TensorView& a, const TensorView& b) {
  return a.data == b.data && AreEqual(a.dims, b.dims) && AreEqual(a.strides, b.strides);
}

// Whether the work on a tensor may outlast giving up the GIL and taking it back.
bool IsLarge(const Argument& argument) {
  double count = 1;
  for (const int64_t dim : argument.view.dims) count *= static_cast<double>(std::max<int64_t>(dim, 1));
  return count > 512;
}

}  // namespace

void RaiseIfFailed(uint32_t status) {
  if (status == KERNEL_STATUS_OK) return;
  const std::string message = LastErrorMessage();
  // The library shortens a long message by bytes, which may split a character.
  const nb::object text =
      Checked(PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "replace"));
  PyErr_SetObject(LastErrorKind() == ErrorKind::kOutOfMemory ? PyExc_MemoryError : PyExc_ValueError, text.ptr());
  throw nb::python_error();
}

ArrayCall::ArrayCall(std::string_view op, bool is_built_in) : op_(op), is_built_in_(is_built_in) {
  arguments_.reserve(kMostBuiltInTensors);
  attrs_.reserve(kMostBuiltInAttrs);
}

void ArrayCall::AddOutput(const char* name, nb::handle value) {
  arguments_.push_back(value.is_none() ? Argument{name, {}}
                                       : ImportArray(name, value, Role::kOutput, DT_UNDEFINED, memory_));
  ++output_count_;
}

TensorView& ArrayCall::AddInput(const char* name, nb::handle value, Role role, DataType dtype) {
  const bool is_imported = role == Role::kArray && output_count_ > 0 && value.is(output(0).given);
  Argument& added = arguments_.emplace_back(is_imported ? output(0) : ImportArray(name, value, role, dtype, memory_));
  added.name = name;
  if (added.converted && !PyArray_IsScalar(value.ptr(), Generic)) AddOriginal(value);
  return added.view;
}

void ArrayCall::ExpectOutput(Span<int64_t> dims) {
  // A large output waits for inference, so that a bad call is told its fault rather than that memory ran out.
  constexpr double kMostElements = 1 << 16;
  if (!output(0).given && CountOf(dims) <= kMostElements) Allocate(arguments_[0], {input(0).view.dtype, {}, dims});
}

void ArrayCall::Infer(size_t output_count, bool largest) {
  const OpCall call = Describe();
  const SpecSink sink = SinkToSpecs();
  // Only one op reads enough here to be worth a wait for the GIL: it sums its counts.
  const bool is_slow = op_ == ops::kRepeatInterleave && input_count() > 1 && IsLarge(input(1));
  const uint32_t status = WithoutGilIf(is_slow, [&]() noexcept {
    return largest ? call.InferLargest(sink, output_count) : call.Infer(sink, output_count);
  });
  if (status != KERNEL_STATUS_OK && LastErrorKind() == ErrorKind::kUndeclared) {
    throw nb::value_error((LastErrorMessage() + ". Or give run_op's out= an array for each output.").c_str());
  }
  RaiseIfFailed(status);
}

nb::object ArrayCall::Run() {
  // The library isolates a loaded kernel's tensors itself.
  const std::vector<nb::object> restorers = is_built_in_ ? KeepApart() : std::vector<nb::object>();
  for (size_t i = 0; i < output_count_; ++i) {
    if (output(i).given || output(i).converted) continue;
    if (specs_.empty()) Infer(output_count_);
    Allocate(arguments_[i], specs_.at(i));
  }

  const OpCall call = Describe();
  const SpecSink sink = is_built_in_ ? SpecSink() : SinkToSpecs();
  const bool is_slow = !is_built_in_ || std::any_of(arguments_.begin(), arguments_.end(), IsLarge);
  const uint32_t status = WithoutGilIf(is_slow, [&]() noexcept { return call.Run(sink); });
  for (size_t i = 0; status != KERNEL_STATUS_OK && i < restorers.size(); ++i) Call(restorers[i]);
  RaiseIfFailed(status);
  return output_count_ > 0 ? output(0).result() : nb::none();
}

nb::object ArrayCall::OutputDtype(DataType dtype) const {
  return input_count() > 0 && input(0).time_dtype ? input(0).time_dtype : ToNumpyDtype(dtype);
}

void ArrayCall::Allocate(Argument& output, const TensorView& spec) {
  output.converted = ArrayOfView(spec, OutputDtype(spec.dtype), true);
  output.view = ViewOfArray(output.converted, spec.dtype, memory_);
}

// The library sees dates and durations as int64. That is right only at a port for any data, and with no reduction.
void ArrayCall::RequireTimesAreOnlyMoved() const {
  const auto reduces = [](const Attribute& attr) {
    const auto* text = std::get_if<std::string>(&attr.value);
    return attr.name == ops::kReduction && text != nullptr && *text != "none";
  };
  const bool moves = is_built_in_ && std::none_of(attrs_.begin(), attrs_.end(), reduces);
  const OperatorSchema schema = moves ? *FindSchema(op_) : OperatorSchema();
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    const auto& ports = i < output_count_ ? schema.outputs : schema.inputs;
    const size_t port = i < output_count_ ? i : i - output_count_;
    if (!argument.given) continue;
    if (port >= ports.size() || std::count(ports[port].dtypes.begin(), ports[port].dtypes.end(), DT_BOOL) == 0) {
      if (argument.time_dtype) RefuseDtype(argument.name, argument.time_dtype, "which can only be moved");
    } else if (CountOf(argument.view.dims) > 0 && !argument.NumpyDtype().equal(input(0).NumpyDtype())) {
      RefuseDtype(argument.name, argument.NumpyDtype(), std::string("but must have that of ") + input(0).name);
    }
  }
}

// Copies each input that may overlap an output. Returns functions that undo a failed call's writes to those outputs.
std::vector<nb::object> ArrayCall::KeepApart() {
  std::vector<nb::object> restorers;
  for (size_t i = 0; i < output_count_; ++i) {
    if (!output(i).given) continue;
    const TensorView& written = output(i).view;
    const Extent extent(written);
    const bool is_in_place = input_count() > 0 && IsSameView(input(0).view, written) && RunsInPlace(op_);
    bool overlaps = false;
    for (size_t k = output_count_ + (is_in_place ? 1 : 0); k < arguments_.size(); ++k) {
      Argument& read = arguments_[k];
      if (!extent.Meets(Extent(read.view))) continue;
      overlaps = true;
      read.ViewCopyOf(ArrayOfView(read.view, read.NumpyDtype(), false), memory_);
    }
    if (is_in_place || (!overlaps && originals_.empty())) continue;
    const nb::object array = ArrayOfView(written, output(i).NumpyDtype(), true);
    for (const nb::handle original : originals_) {
      overlaps = overlaps || CallIn("aicpu._convert", "may_overlap", original, array).is(Py_True);
    }
    if (overlaps) restorers.push_back(CallIn("aicpu._layout", "restorer", array));
  }
  return restorers;
}

OpCall ArrayCall::Describe() {
  const auto is_time = [](const Argument& argument) { return argument.time_dtype.is_valid(); };
  if (std::any_of(arguments_.begin(), arguments_.end(), is_time)) RequireTimesAreOnlyMoved();
  auto* views = memory_.Take<TensorView>(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) views[i] = arguments_[i].view;
  return {op_, {views + output_count_, input_count()}, {views, output_count_}, attrs_, {}, /*isolate_tensors=*/true};
}

SpecSink ArrayCall::SinkToSpecs() {
  specs_.clear();
  return [this](DataType dtype, Span<int64_t> dims) { specs_.push_back({dtype, nullptr, CopyDims(dims, memory_)}); };
}

}  // namespace aicpu::python
