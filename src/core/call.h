// One call of a built-in op: it binds the arguments, checks them and executes. Nothing here allocates, unless the call
// is refused or the op has unusually many tensors or attributes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "aicpu/attribute.h"
#include "base/function_ref.h"
#include "base/small_array.h"
#include "core/operand.h"
#include "core/schema.h"
#include "platform/machine.h"
#include "threads/budget.h"

namespace aicpu::lib_impl {

// A call in kBound only asks how much scratch a run can take. It has a run's shapes, but perhaps no data.
enum class Mode { kInfer, kBound, kRun };

// What an entry point lets pass beside the inputs and attributes that the op declares.
enum class Leniency {
  kNone,       // OpCall. It alone converts an attribute to its declared kind.
  kFramework,  // RunOp: the attributes that frameworks attach, and a look-alike that holds the default
  kCann,       // a context: surplus inputs, and any attribute but a look-alike that would change the result
};

// A caller's tensors and attributes, in whatever form its entry point has them.
class Arguments {
 public:
  using AttrVisitor = FunctionRef<std::string_view, const Attribute::Value&>;

  virtual size_t input_count() const = 0;
  virtual size_t output_count() const = 0;
  virtual View input(size_t i) const = 0;
  virtual View output(size_t i) const = 0;
  virtual void ForEachAttr(AttrVisitor visit) const = 0;
  virtual Leniency leniency() const = 0;

 protected:
  ~Arguments() = default;
};

class Call;

struct BuiltinOp {
  Schema schema;
  // Checks all that the schema cannot state and that needs no tensor's values. A context calls it again only after
  // dtypes, dims or attributes change.
  void (*check)(Call&);
  // Sets the output shapes that depend on values; null if there are none. `run` does so too, by the same code.
  void (*infer)(Call&);
  void (*run)(Call&);
  // The most scratch that `run` takes, whatever the tensors' values.
  int64_t (*bound)(const Call&);
  bool in_place = false;  // the first output may be the very same view as the first input
};

// An op states each output's shape with SetOutputShape. Inference records that shape, and a run refuses an output that
// has another. So one function of the op serves both, and they cannot disagree.
class Call {
 public:
  // A tensor of the call, and how far the checks on its buffer have got.
  struct Binding : Operand {
    bool written = false;
    bool placed = true;                // whether its buffer has been checked, and compared with the other placed ones
    Binding* next_unplaced = nullptr;  // the unplaced tensors form a list, so that a rerun checks only those
  };

  // Refuses whatever is wrong with the dtypes, dims and attributes. Execute() checks the buffers.
  Call(const BuiltinOp& op, Mode mode, const Arguments& arguments);

  void Execute(const Host& host) {
    host_ = &host;
    if (unplaced_ != nullptr) CheckPlacement();
    if (mode_ == Mode::kRun) return op_.run(*this);
    if (op_.infer != nullptr) op_.infer(*this);
  }

  int64_t BoundScratch(const Host& host);

  // A context keeps its call, and may give a tensor another buffer between one Execute() and the next.
  Binding& input_binding(size_t i) { return inputs_[i]; }
  Binding& output_binding(size_t i) { return outputs_[i]; }
  void Move(Binding& tensor, void* data) {
    if (tensor.data == data) return;
    tensor.data = data;
    Unplace(tensor);
  }

  // Whether an output's dims were worked out here, and so must be told to the caller.
  bool sized_outputs() const { return sized_outputs_; }
  size_t input_count() const { return op_.schema.inputs.size(); }
  size_t output_count() const { return op_.schema.outputs.size(); }

  // Ops use the members from here on. In a run, an input has known dims and usable data, and so has an output once its
  // shape is set.
  const Operand& input(size_t i) const { return inputs_[i]; }
  const Operand& output(size_t i) const { return outputs_[i]; }
  // False for an optional input that is absent. input(i) is then empty, and has no dtype.
  bool has_input(size_t i) const { return inputs_[i].dtype != DT_UNDEFINED; }

  // An attribute's given value, or its default. T is the kind that the schema declares.
  template <typename T>
  T Attr(size_t i) const {
    return std::get<T>(attrs_[i].value);
  }

  const Machine& machine() const { return machine_; }
  const Host& host() const { return *host_; }

  // The threads for work on this many elements. For a small call, asking how many there are would cost too much.
  Budget BudgetFor(int64_t elements) const { return elements < kKiB ? Budget() : host_->Available(); }

  void SetOutputShape(size_t i, Dims dims) {
    if (output(i).elements < 0 || output(i).dims != dims) SizeOutput(i, dims);
  }
  // For a shape that a bad value leaves partly unknown: refuses an output that would be wrong whatever the value.
  void RequireOutputShape(size_t i, Dims dims) const;

 private:
  struct Output : Binding {
    Shape inferred;
  };

  struct AttrBinding {
    Option value;
    bool given = false;
  };

  void Unplace(Binding& tensor) {
    if (std::exchange(tensor.placed, false)) tensor.next_unplaced = std::exchange(unplaced_, &tensor);
  }

  void BindAttrs(const Arguments& arguments);
  void CheckUnknownAttr(std::string_view name, const Attribute::Value& value, Leniency leniency) const;
  void BindTensors(const Arguments& arguments);
  void RequireType(const View& tensor, const Port& port) const;
  void SizeOutput(size_t i, Dims dims);
  void CheckApart(const Binding& out, const Binding& other) const;
  void CheckPlacement();

  const BuiltinOp& op_;
  Mode mode_;
  Machine machine_ = ThisMachine();
  const Host* host_ = nullptr;
  bool sized_outputs_ = false;
  Binding* unplaced_ = nullptr;
  SmallArray<Binding, 5> inputs_;
  SmallArray<Output, 2> outputs_;
  SmallArray<AttrBinding, 4> attrs_;
};

}  // namespace aicpu::lib_impl
