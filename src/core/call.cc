#include "core/call.h"

#include <iterator>

namespace aicpu::lib_impl {
namespace {

// Checks the dims, and works out the sizes that they determine.
void Measure(TensorView& tensor) {
  if (tensor.rank() > kMaxRank) Refuse({tensor.name, " has rank ", tensor.rank(), ", above the limit of ", kMaxRank});
  const DataTypeInfo info = InfoOf(tensor.dtype);
  tensor.width = info.width;
  tensor.alignment = info.alignment;
  tensor.elements = tensor.dims.Product();
  // A dtype with no width is for the op to refuse.
  const int64_t bytes = SizeProduct(tensor.elements, std::max(tensor.width, 1));
  tensor.bytes = std::max<int64_t>(bytes, 0);
  if (bytes >= 0) return;
  if (!tensor.dims.HasUnknowns()) {
    Refuse({tensor.name, " has shape ", tensor.dims, ", whose size in ", tensor.elements < 0 ? "elements" : "bytes",
            " overflows int64"});
  }
  for (int64_t dim : tensor.dims) {
    if (dim < kUnknownDim && !tensor.dims.HasUnknownRank()) {
      Refuse({tensor.name, " has shape ", tensor.dims, ", but a dim must be at least 0, or -1 if unknown"});
    }
  }
}

bool IsAligned(const TensorView& tensor) {
  return (reinterpret_cast<uintptr_t>(tensor.data) & (tensor.alignment - 1)) == 0;
}

[[noreturn, gnu::noinline]] void RefuseBuffer(const TensorView& tensor) {
  if (tensor.data == nullptr) Refuse({tensor.name, " has null data, but its shape ", tensor.dims, " is not empty"});
  if (!IsAligned(tensor))
    Refuse(
        {tensor.name, " has data that is not aligned to ", tensor.alignment, " bytes, as ", tensor.dtype, " must be"});
  Refuse({tensor.name, " has a data size of ", tensor.stated_bytes, " bytes, but its shape ", tensor.dims, " needs ",
          tensor.bytes});
}

// For a tensor that is not empty.
bool IsUsable(const TensorView& tensor) {
  const bool too_small = tensor.stated_bytes - 1 < static_cast<uint64_t>(tensor.bytes) - 1;  // 0 wraps, and passes
  return tensor.data != nullptr && !too_small && IsAligned(tensor);
}

// For an `a` that is not empty.
bool Overlap(const TensorView& a, const TensorView& b) {
  const uintptr_t last_of_b = reinterpret_cast<uintptr_t>(b.data) + b.bytes - 1;
  return last_of_b - reinterpret_cast<uintptr_t>(a.data) < static_cast<uintptr_t>(a.bytes) + b.bytes - 1 && b.bytes > 0;
}

[[noreturn, gnu::noinline]] void RefuseOverlap(const TensorView& a, const TensorView& b, bool may_be_same) {
  Refuse({a.name, " overlaps ", b.name, " in memory", may_be_same ? ", but is not exactly it" : ""});
}

bool Admits(Dims given, Dims inferred) {
  if (given.rank() != inferred.rank()) return given.HasUnknownRank();
  for (int64_t i = 0; i < given.rank(); ++i) {
    if (!MayEqual(given[i], inferred[i])) return given.HasUnknownRank();
  }
  return true;
}

template <size_t N>
[[noreturn]] void RefuseCount(const char* role, const std::array<const char*, N>& names, size_t given) {
  const size_t wanted = BuiltinOp::CountOf(names);
  std::string list = names[0];
  for (size_t i = 1; i < wanted; ++i) list += Text({", ", names[i]});
  Refuse({"needs ", wanted, " ", role, wanted == 1 ? "" : "s", " (", list, "), but has ", given});
}

}  // namespace

std::string TensorView::DescribeIndexAt(int64_t i) const {
  Shape position(dims);
  for (int64_t axis = rank() - 1, rest = i; axis >= 0; rest /= dims[axis--]) position[axis] = rest % dims[axis];
  return rank() == 0 ? Text({name, " = ", IndexAt(i)}) : Text({name, position.dims(), " = ", IndexAt(i)});
}

Call::Call(const BuiltinOp& op, Mode mode, Workers workers, size_t input_count, size_t output_count)
    : op_(op),
      mode_(mode),
      workers_(workers),
      input_count_(BuiltinOp::CountOf(op.inputs)),
      output_count_(BuiltinOp::CountOf(op.outputs)) {
  if (input_count < input_count_) RefuseCount("input", op.inputs, input_count);
  if (output_count != output_count_) RefuseCount("output", op.outputs, output_count);
}

void Call::Check() {
  for (size_t i = 0; i < input_count_; ++i) {
    TensorView& tensor = inputs_[i].view;
    tensor.name = op_.inputs[i];
    Measure(tensor);
    if (mode_ == Mode::kRun && tensor.elements < 0) {
      Refuse({tensor.name, " has shape ", tensor.dims, ", but an input's dims must be known to run"});
    }
  }
  op_.check(*this);
}

void Call::RefuseAttr(size_t i, const char* wanted) const {
  constexpr const char* kKinds[] = {"empty",    "an int",  "a bool",         "a float",
                                    "a string", "a dtype", "a list of ints", "a list of floats"};
  static_assert(std::size(kKinds) == std::variant_size_v<Attribute::Value>);
  Refuse({"attribute ", op_.attrs[i], " is ", kKinds[attrs_[i]->index()], ", but must be ", wanted});
}

void Call::SetOutputType(size_t i, DataType dtype) {
  TensorView& tensor = outputs_[i].view;
  tensor.name = op_.outputs[i];
  if (mode_ == Mode::kInfer) {
    tensor.dtype = dtype;
    return;
  }
  tensor.RequireType({dtype});
  Measure(tensor);
}

void Call::RequireOutputShape(size_t i, Dims dims) const {
  const TensorView& tensor = output(i);
  if (mode_ == Mode::kRun && !Admits(tensor.dims, dims)) {
    Refuse({tensor.name, " has shape ", tensor.dims, ", but the result has shape ", dims});
  }
}

void Call::SetOutputShape(size_t i, Dims dims) {
  RequireOutputShape(i, dims);
  TensorView& tensor = outputs_[i].view;
  if (tensor.elements >= 0) return;

  sized_outputs_ = true;
  output_shapes_[i] = Shape(dims);
  tensor.dims = output_shapes_[i].dims();
  Measure(tensor);
  if (mode_ == Mode::kInfer) return;
  if (tensor.stated_bytes < static_cast<uint64_t>(tensor.bytes)) {
    Refuse({tensor.name, " has unknown dims and a data size of ", tensor.stated_bytes,
            " bytes, but the result, of shape ", dims, ", needs ", tensor.bytes});
  }
  CheckPlacement();
}

void Call::CheckPlacement() {
  const Slot* const inputs_end = inputs_ + input_count_;
  const bool run = mode_ == Mode::kRun;
  for (const Slot* in = inputs_; in != inputs_end; ++in) {
    if (!IsUsable(in->view) && in->view.bytes > 0 && (run || in->view.data != nullptr)) RefuseBuffer(in->view);
  }
  for (const Slot *out = outputs_, *end = out + (run ? output_count_ : 0); out != end; ++out) {
    if (out->view.bytes == 0) continue;
    if (!IsUsable(out->view)) RefuseBuffer(out->view);
    for (const Slot* in = inputs_; in != inputs_end; ++in) {
      if (!Overlap(out->view, in->view)) continue;
      const bool may_be_same = op_.in_place && out == outputs_ && in == inputs_;
      if (!may_be_same || out->view.data != in->view.data) RefuseOverlap(out->view, in->view, may_be_same);
    }
    for (const Slot* earlier = outputs_; earlier != out; ++earlier) {
      if (Overlap(out->view, earlier->view)) RefuseOverlap(out->view, earlier->view, false);
    }
  }
  placed_ = true;
}

int64_t NormalizeAxis(int64_t axis, int64_t rank, const TensorView& tensor) {
  if (rank == 0) Refuse({"axis = ", axis, " is given, but ", tensor.name, " has rank 0 and so no axes"});
  if (axis < -rank || axis >= rank) {
    Refuse({"axis = ", axis, " is outside [", -rank, ", ", rank - 1, "], the axes of ", tensor.name});
  }
  return axis < 0 ? axis + rank : axis;
}

}  // namespace aicpu::lib_impl
