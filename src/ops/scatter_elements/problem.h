// A checked call, with the dims before and after the axis merged.
//
// Updates that differ in any coordinate off the axis never meet in a cell. So the tensors fall into independent
// planes: the data's has `length` rows of `pitch` cells, and that of the indices `rows` rows of `columns`.
// An update stays in its plane and its column, and its index picks the row.
#pragma once

#include <cstdint>

#include "core/call.h"
#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {

[[noreturn]] void RefuseFirstBadIndex(const Operand& indices, int64_t axis, int64_t length);

class Problem {
 public:
  // For indices that are not empty.
  Problem(const Call& call, int64_t scatter_axis, Reduction scatter_reduction);

  // Halves are summed in float32, so a cell may be wider than an element.
  int64_t cell_bytes() const { return widened ? 4 : data.width; }
  int64_t plane_cells() const { return length * pitch; }
  int64_t plane_bytes() const { return plane_cells() * cell_bytes(); }
  bool in_place() const { return data.data == y.data; }

  // Whether, by a few samples, updates that follow each other land in cells that are cached together.
  bool UpdatesLandNearby() const;

  // Moves `count` elements of data, from `first` on, into cells; and cells into y.
  void LoadCells(int64_t first, int64_t count, char* cells) const;
  void StoreCells(const char* cells, int64_t first, int64_t count) const;

  [[noreturn]] void RefuseBadIndex() const { RefuseFirstBadIndex(indices, axis, length); }

  const Operand& data;
  const Operand& indices;
  const Operand& updates;
  const Operand& y;
  const Team workers;
  const int64_t axis;
  const Reduction reduction;
  const bool widened;
  const ApplyLoops& loops;

  int64_t planes = 1;
  int64_t length = 1;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t pitch = 1;
  // The planes are as wide in all three tensors, and lie end to end. The data may have more, which get no updates.
  bool dense = true;
};

}  // namespace aicpu::lib_impl::scatter_elements
