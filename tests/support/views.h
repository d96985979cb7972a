// Runs a Case through RunOp, with each tensor laid out as a view between guard pages.
#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "support/generators.h"
#include "support/guarded_buffer.h"

namespace aicpu::test {

enum class Layouts {
  kDense,
  kRandom,    // dense, or any mix of permuted, stepped, reversed, padded and expanded
  kStepped,   // every other element
  kMirrored,  // reversed in every dim, so that the loops over all tensors are turned round together
};

class PlacedView {
 public:
  // Only an input is filled in. It may be expanded along a dim in which it is constant, unless it is to be written.
  PlacedView(Random& random, Layouts layouts, const Value& value, bool filled, bool written);

  InputTensor AsInput() const { return {dtype_, first(), dims_, strides_}; }
  OutputTensor AsOutput() const { return {dtype_, first(), dims_, strides_}; }

  Value Read() const;
  // Whether no byte around or between the elements has changed.
  bool GapsAreIntact() const;

 private:
  uint8_t* first() const;
  // Calls visit(dense_offset, element, width) in row-major order.
  template <typename Visit>
  void ForEachElement(uint8_t* first, const Visit& visit) const;

  DataType dtype_;
  int64_t width_;
  Dims dims_;
  Dims strides_;
  int64_t before_first_ = 0;  // elements
  std::optional<GuardedBuffer> buffer_;
};

class ViewedCall {
 public:
  // The outputs take their dtypes and dims from `outputs`. In place, the first input is the output.
  ViewedCall(Random& random, Layouts layouts, const Case& call, const std::vector<Value>& outputs,
             bool in_place = false);

  uint32_t Run(const CallOptions& options = {}) const;
  uint32_t Bound(const CallOptions& options, bool with_data, size_t* bytes) const;
  // That includes their inferred dtypes and dims.
  testing::AssertionResult OutputsAre(const std::vector<Value>& expected) const;
  testing::AssertionResult NothingElseChanged(bool failed = false) const;

  friend std::ostream& operator<<(std::ostream& out, const ViewedCall& viewed);

 private:
  const Case& call_;
  bool in_place_;
  std::deque<PlacedView> views_;
  std::vector<InputTensor> inputs_;
  std::vector<OutputTensor> outputs_;
  std::vector<Attribute> attrs_;
};

// Makes some inputs constant along some dims, so that they can be expanded. The call may then be invalid.
void MakeExpandable(Random& random, Case& call);

}  // namespace aicpu::test
