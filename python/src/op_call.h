// Runs an op on NumPy arrays, and turns its failure into an exception.
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "aicpu/lib_impl/binding.h"
#include "views.h"

namespace aicpu::python {

// Add the outputs, and then the inputs. A small call's lists all lie within the object.
class OpCall final : lib_impl::SpecSink {
 public:
  explicit OpCall(std::string_view op);

  // A run allocates an output that is None, as the library infers it.
  void AddOutput(Argument output) { outputs_.push_back(std::move(output)); }
  void AddInput(Argument input);
  void AddAttr(lib_impl::BorrowedAttr attr) { attrs_.push_back(std::move(attr)); }

  BorrowedTensor& input(size_t i) { return inputs_[i]; }
  std::pmr::memory_resource& memory() { return memory_; }

  // For a first output with the dtype and dims of the first input, this saves inference, a third of a small call.
  void AllocateLikeInput();
  // The same for a vector of its dtype that has `unit` elements for each of `count`, if that is a small Python int.
  void AllocateVector(nb::handle count, int64_t unit);
  // `count` is for an op with a dynamic output.
  void Infer(size_t count);
  // The first keeps the GIL for a small call. The second never does, and fills in `specs`.
  void RunBuiltIn();
  void RunAny();

  const nb::object& output(size_t i) const { return outputs_[i].array; }
  // The dtype and dims of each output, as inference or the kernel left them.
  const std::pmr::vector<BorrowedTensor>& specs() const { return specs_; }

 private:
  void SetCount(size_t count) override { specs_.resize(count); }
  void Set(size_t output, DataType dtype, const int64_t* dims, size_t rank) override;
  const BorrowedTensor* BindOutputs();
  lib_impl::BorrowedCall Describe(const BorrowedTensor* outputs, size_t count) const;

  std::string_view op_;
  std::array<std::byte, 1536> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<nb::object> input_arrays_{&memory_};
  std::pmr::vector<BorrowedTensor> inputs_{&memory_};
  std::pmr::vector<Argument> outputs_{&memory_};
  std::pmr::vector<lib_impl::BorrowedAttr> attrs_{&memory_};
  std::pmr::vector<BorrowedTensor> specs_{&memory_};
};

void RaiseIfFailed(uint32_t status);

}  // namespace aicpu::python
