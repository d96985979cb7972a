// The one way in which Python runs an op: it imports the arguments, keeps them apart, and raises any failure.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "import.h"

namespace aicpu::python {

// Add the outputs first, and then the inputs. A small call's lists all lie within the object.
class ArrayCall {
 public:
  explicit ArrayCall(std::string_view op, bool is_built_in = true);

  // Run allocates an output that is None, as the library infers it.
  void AddOutput(const char* name, nb::handle value);
  // The view that it returns may be changed, until the call runs or has more tensors than any built-in op.
  TensorView& AddInput(const char* name, nb::handle value, Role role = Role::kArray, DataType dtype = DT_UNDEFINED);
  // Notes what an input was converted from. It may overlap an output though the input does not, and a failed call must
  // leave it alone too.
  void AddOriginal(nb::handle value) { originals_.push_back(value); }
  template <typename Value>
  void AddAttr(std::string_view name, Value value) {
    attrs_.emplace_back(std::string(name), std::move(value));
  }

  // Says that the first output will have these dims, and the first input's dtype. If it is small it is allocated at
  // once, which saves inference, a third of a small call.
  void ExpectOutput(Span<int64_t> dims);
  // `output_count` is for an op with a dynamic output. With `largest`, this is OpCall::InferLargest.
  void Infer(size_t output_count, bool largest = false);
  // Returns the first output.
  nb::object Run();

  const Argument& output(size_t i) const { return arguments_[i]; }
  // The dtype and dims of each output, as inference or a loaded kernel left them.
  const std::pmr::vector<TensorView>& specs() const { return specs_; }
  // NumPy's dtype for a new output, which is that of the first input if it holds dates or durations.
  nb::object OutputDtype(DataType dtype) const;
  Memory& memory() { return memory_; }

 private:
  size_t input_count() const { return arguments_.size() - output_count_; }
  const Argument& input(size_t i) const { return arguments_.at(output_count_ + i); }
  void Allocate(Argument& output, const TensorView& spec);
  void RequireTimesAreOnlyMoved() const;
  std::vector<nb::object> KeepApart();
  OpCall Describe();
  SpecSink SinkToSpecs();

  std::string_view op_;
  bool is_built_in_;
  std::array<std::byte, 2048> room_;
  Memory memory_{room_.data(), room_.size()};
  std::pmr::vector<Argument> arguments_{&memory_};  // the outputs, and then the inputs
  size_t output_count_ = 0;
  std::pmr::vector<nb::handle> originals_{&memory_};
  std::pmr::vector<Attribute> attrs_{&memory_};
  std::pmr::vector<TensorView> specs_{&memory_};
};

void RaiseIfFailed(uint32_t status);

}  // namespace aicpu::python
