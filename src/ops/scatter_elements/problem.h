// A checked call, with its dims merged.
//
// Updates that differ in any coordinate off the axis never meet in a cell. So the tensors fall into independent
// planes: the data's has `length` rows, that of the indices and updates has `rows`, and both have `columns` contiguous
// columns. An update stays in its plane and its column, and its index picks the row.
#pragma once

#include <cstdint>

#include "ops/scatter_elements/loops.h"
#include "runtime/call.h"

namespace aicpu::lib_impl::scatter_elements {

// In elements.
struct Offsets {
  int64_t data;
  int64_t indices;
  int64_t updates;
};

[[noreturn]] void RefuseFirstBadIndex(const TensorView& indices, int64_t axis, int64_t length);

class Problem {
 public:
  // For indices that are not empty.
  Problem(const Call& call, int64_t scatter_axis, Reduction scatter_reduction);

  Offsets PlaneStart(int64_t plane) const {
    if (dense) return {plane * length * columns, plane * rows * columns, plane * rows * columns};
    return RaggedPlaneStart(plane);
  }

  // Halves are summed in float32, so a cell may be wider than an element.
  int64_t cell_bytes() const { return widened ? 4 : data.width; }
  int64_t plane_bytes() const { return length * columns * cell_bytes(); }
  bool in_place() const { return data.data == y.data; }

  // Moves `count` elements of data, from `first` on, into cells; and cells into y.
  void LoadCells(int64_t first, int64_t count, char* cells) const;
  void StoreCells(const char* cells, int64_t first, int64_t count) const;

  [[noreturn]] void RefuseBadIndex() const { RefuseFirstBadIndex(indices, axis, length); }

  const TensorView& data;
  const TensorView& indices;
  const TensorView& updates;
  const TensorView& y;
  const Workers& workers;
  const int64_t axis;
  const Reduction reduction;
  const bool widened;
  const ApplyLoop apply;

  int64_t planes = 1;
  int64_t length = 1;
  int64_t rows = 1;
  int64_t columns = 1;
  Offsets row_stride = {1, 1, 1};
  bool dense = true;  // the planes lie end to end, and fill all three tensors

 private:
  Offsets RaggedPlaneStart(int64_t plane) const;

  int64_t first_column_axis_;
};

}  // namespace aicpu::lib_impl::scatter_elements
