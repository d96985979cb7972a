// NumPy's broadcasting, for the two inputs of an elementwise kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/tensor.h"

namespace aicpu {

enum class BcastShapeType { SAME_SHAPE = 0, X_ONE_ELEMENT = 1, Y_ONE_ELEMENT = 2, DIFF_SHAPE = 3 };

// The kernel sets the tensors, and Bcast fills in the rest.
struct BCalcInfo {
  Tensor* input_0 = nullptr;
  Tensor* input_1 = nullptr;
  Tensor* output = nullptr;
  std::vector<int64_t> reshape_0;
  std::vector<int64_t> reshape_1;
  std::vector<int64_t> shape_out;
  std::vector<int64_t> bcast_0;
  std::vector<int64_t> bcast_1;
  std::vector<int64_t> x_indexes;
  std::vector<int64_t> y_indexes;
};

// x, seen with the dims XReshape() and repeated XBcast() times along each axis, has the dims ResultShape(); so for y.
class AICPU_API Bcast {
 public:
  // Collapses the shapes to as few axes as it can, but at least one: an axis of 1 in both goes, and neighbours that
  // broadcast alike merge. If they do not broadcast, IsValid() is false and every vector is {1}.
  Bcast(const std::vector<int64_t>& x, const std::vector<int64_t>& y);

  // The other way to begin: GenerateBcastInfo pads the inputs' shapes to one rank, and collapses nothing. It fails,
  // and reports why, unless they broadcast and each dim of the output is the larger of theirs.
  Bcast() = default;
  uint32_t GenerateBcastInfo(const BCalcInfo& info);

  bool IsValid() const { return valid_; }
  const std::vector<int64_t>& XReshape() const { return x_dims_; }
  const std::vector<int64_t>& YReshape() const { return y_dims_; }
  const std::vector<int64_t>& XBcast() const { return x_repeats_; }
  const std::vector<int64_t>& YBcast() const { return y_repeats_; }
  const std::vector<int64_t>& ResultShape() const { return result_dims_; }
  // Copies those five vectors to `info`.
  void GetBcastVec(BCalcInfo& info) const;

  // From a flat index in the result to one in the input.
  int64_t GetBroadcastXIndex(int64_t index) const;
  int64_t GetBroadcastYIndex(int64_t index) const;
  // Appends both, for each element of the result.
  void BCastIndexes(std::vector<int64_t>& x_indexes, std::vector<int64_t>& y_indexes) const;

 private:
  bool valid_ = true;
  std::vector<int64_t> x_dims_;
  std::vector<int64_t> y_dims_;
  std::vector<int64_t> x_repeats_;
  std::vector<int64_t> y_repeats_;
  std::vector<int64_t> result_dims_;
};

}  // namespace aicpu
