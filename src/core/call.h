// What a built-in op sees of its call, and the checks that all ops share. Nothing here allocates unless it refuses.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "aicpu/run_op.h"
#include "base/dims.h"
#include "base/dtypes.h"
#include "core/call_scope.h"
#include "threads/workers.h"

namespace aicpu::lib_impl {

struct TensorView {
  DataType dtype;
  void* data;
  uint64_t stated_bytes;  // 0 if not stated
  Dims dims;
  // The Call fills in the rest.
  const char* name = nullptr;
  int64_t elements = -1;  // -1 if unknown, which only inference allows
  int32_t width = 0;
  int32_t alignment = 1;
  int64_t bytes = 0;  // 0 if unknown

  int64_t rank() const { return dims.rank(); }

  bool HasValue() const { return elements == 0 || (elements > 0 && data != nullptr); }

  template <typename T>
  T* as() const {
    return static_cast<T*>(data);
  }

  // For a tensor of an index dtype.
  int64_t IndexAt(int64_t i) const { return dtype == DT_INT32 ? as<int32_t>()[i] : as<int64_t>()[i]; }

  // "name[3, 17] = 9", for the element at row-major position `i` of a tensor of an index dtype.
  std::string DescribeIndexAt(int64_t i) const;

  void RequireType(DataTypeSet allowed) const {
    if (!allowed.Has(dtype)) Refuse({name, " has dtype ", dtype, ", but must be ", OneOf(allowed)});
  }

  void RequireTypeOf(const TensorView& other) const {
    if (dtype != other.dtype)
      Refuse({name, " has dtype ", dtype, ", but must be ", other.dtype, ", as ", other.name, " is"});
  }

  void RequireRank(int64_t wanted) const {
    if (rank() != wanted && !dims.HasUnknownRank())
      Refuse({name, " has shape ", dims, ", but must have rank ", wanted});
  }

  // kUnknownDim if the rank is unknown.
  int64_t Dim(int64_t axis) const { return dims.HasUnknownRank() ? kUnknownDim : dims[axis]; }
};

class Call;

// All that the runtime knows of a built-in op. Unused names are left out.
struct BuiltinOp {
  static constexpr size_t kMaxInputs = 3;
  static constexpr size_t kMaxOutputs = 2;
  static constexpr size_t kMaxAttrs = 2;

  std::string_view name;
  std::array<const char*, kMaxInputs> inputs;
  std::array<const char*, kMaxOutputs> outputs;
  std::array<std::string_view, kMaxAttrs> attrs;
  // Checks all that needs no tensor's values. A context calls it again only after dtypes, dims or attributes change.
  void (*check)(Call&);
  // Sets the output shapes that depend on values; null if there are none. `run` does so too, by the same code.
  void (*infer)(Call&);
  void (*run)(Call&);
  bool in_place = false;  // the first output may be exactly the first input

  template <size_t N>
  static size_t CountOf(const std::array<const char*, N>& names) {
    size_t count = 0;
    while (count < N && names[count] != nullptr) ++count;
    return count;
  }
};

// An op states each output's dtype and then its shape. Inference records them; a run holds the outputs to them. So
// one function of the op serves both, and they cannot disagree.
class Call {
 public:
  enum class Mode { kInfer, kRun };

  Call(const BuiltinOp& op, Mode mode, Workers workers, size_t input_count, size_t output_count);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // For the runtime: bind the tensors and attributes, Check(), then Execute(). Attributes that the op does not name are
  // ignored.
  void BindInput(size_t i, const TensorView& tensor) { inputs_[i].view = tensor; }
  void BindOutput(size_t i, const TensorView& tensor) { outputs_[i].view = tensor; }
  void BindAttr(std::string_view name, const Attribute::Value& value) {
    for (size_t i = 0; i < BuiltinOp::kMaxAttrs; ++i) {
      if (name == op_.attrs[i]) attrs_[i] = &value;
    }
  }
  void Check();
  void Execute() {
    if (!placed_) CheckPlacement();
    if (mode_ == Mode::kRun) return op_.run(*this);
    if (op_.infer != nullptr) op_.infer(*this);
  }

  // These may come between one Execute() and the next.
  void MoveInput(size_t i, void* data, uint64_t stated_bytes) { Move(inputs_[i].view, data, stated_bytes); }
  void MoveOutput(size_t i, void* data, uint64_t stated_bytes) { Move(outputs_[i].view, data, stated_bytes); }
  void SetWorkers(Workers workers) { workers_ = workers; }

  // Whether an output's dims were worked out here, and so must be passed on.
  bool sized_outputs() const { return sized_outputs_; }
  size_t input_count() const { return input_count_; }
  size_t output_count() const { return output_count_; }

  // For the op. In a run, inputs have known dims and usable data; so has an output once its shape is set.
  const TensorView& input(size_t i) const { return inputs_[i].view; }
  const TensorView& output(size_t i) const { return outputs_[i].view; }
  const Workers& workers() const { return workers_; }
  // Null if absent.
  const int64_t* IntAttr(size_t i) const { return Attr<int64_t>(i); }
  const std::string* StringAttr(size_t i) const { return Attr<std::string>(i); }

  void SetOutputType(size_t i, DataType dtype);
  void SetOutputShape(size_t i, Dims dims);
  // For a shape that a bad value leaves partly unknown: refuses an output that would be wrong whatever the value.
  void RequireOutputShape(size_t i, Dims dims) const;

 private:
  // Left uninitialized until bound: a tiny call cannot afford to clear them.
  union Slot {
    Slot() {}  // NOLINT(modernize-use-equals-default): that would delete it
    TensorView view;
  };

  void Move(TensorView& tensor, void* data, uint64_t stated_bytes) {
    if (tensor.data == data && tensor.stated_bytes == stated_bytes) return;
    tensor.data = data;
    tensor.stated_bytes = stated_bytes;
    placed_ = false;
  }

  template <typename T>
  const T* Attr(size_t i) const {
    const T* value = std::get_if<T>(attrs_[i]);
    if (value == nullptr && attrs_[i] != nullptr) RefuseAttr(i, std::is_same_v<T, int64_t> ? "an int" : "a string");
    return value;
  }

  [[noreturn]] void RefuseAttr(size_t i, const char* wanted) const;
  void CheckPlacement();

  const BuiltinOp& op_;
  Mode mode_;
  Workers workers_;
  bool placed_ = false;  // the buffers have passed their checks
  bool sized_outputs_ = false;
  size_t input_count_;
  size_t output_count_;
  Slot inputs_[BuiltinOp::kMaxInputs];
  Slot outputs_[BuiltinOp::kMaxOutputs];
  Shape output_shapes_[BuiltinOp::kMaxOutputs];
  const Attribute::Value* attrs_[BuiltinOp::kMaxAttrs] = {};
};

// Refuses an axis outside [-rank, rank), and returns it counted from the front.
int64_t NormalizeAxis(int64_t axis, int64_t rank, const TensorView& tensor);

}  // namespace aicpu::lib_impl
