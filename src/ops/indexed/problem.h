// The geometry of a scatter.
//
// Updates that differ in any coordinate off the axis never meet in a cell, so the other dims may be taken in any order.
// The one that runs fastest in memory, if that is not the axis, gives the columns, and the rest number the planes. An
// update stays in its plane and its column, and its index picks the row.
//
//   indices and updates                     y
//      +-------------+               +-------------+
//    +-------------+ | planes      +-------------+ |
//    |     |2|     | |             |     |:|     | |
//    |     |0|     |-+   ---->     |     |:|     | | length
//    +-------------+ rows          |     |:|     |-+
//        columns                   +-------------+
//                                         ^ a strip
#pragma once

#include <cstdint>
#include <optional>

#include "core/loop_nest.h"
#include "core/operand.h"
#include "ops/indexed/index_range.h"
#include "ops/indexed/loops/accumulator.h"

namespace aicpu::lib_impl::scatter {

// The last two are only a gather's, and its weights are optional.
enum Tensor { kData, kIndices, kUpdates, kY, kSourceIndices, kWeights, kTensors };
using Steps = Offsets<kTensors>;

// In a gather, a second index picks each row of updates from a source, whose step along the axis then counts as 0.
struct Gather {
  IndexRange range;  // of the source indices
  DataType index_type;
  int64_t row_step;  // in the source
};

// What an op asks of the engine. The tensors have one rank, which is not 0, and none is empty.
struct Scatter {
  const Operand& operator[](Tensor tensor) const { return *tensors[tensor]; }

  std::array<const Operand*, kTensors> tensors = {};  // null if absent
  int64_t axis;
  Reduction reduction;
  bool include_self;
  IndexRange range;  // of the indices
  bool check_first;  // whether a bad index must be found before any cell is written
  std::optional<Gather> gather;
};

struct Problem {
  // It covers the cells that the indices can reach. In place, their old values are in y.
  Problem(const Scatter& scatter, bool data_is_y);

  int64_t plane_cells() const { return length * columns.size; }
  int64_t cell_count() const { return planes.size() * plane_cells(); }
  int64_t update_count() const { return planes.size() * rows.size * columns.size; }
  int64_t y_bytes() const { return cell_count() * width; }

  // Whether one index serves a whole row of updates, which can then be combined in vectors.
  bool by_rows() const { return gather || (columns.size > 1 && columns.step[kIndices] == 0); }
  // How many planes lie side by side within a row, where their dims do not merge with the columns.
  int64_t InterleavedPlanes() const;
  // Whether each plane of this tensor is one run of elements, in row-major order.
  bool HasDensePlanes(Tensor tensor) const {
    return (columns.size == 1 || columns.step[tensor] == 1) && (length == 1 || rows.step[tensor] == columns.size);
  }
  // For planes of one column: the same scatter, with the innermost planes taken as its columns.
  Problem WithPlanesAsColumns() const;

  DataType dtype;
  DataType index_type;
  int64_t width;  // of an element, in bytes
  int64_t index_width;
  int64_t y_elements;  // also those that the indices cannot reach
  int64_t last_dim;    // of the indices, as the caller has them
  Reduction reduction;
  Accumulator accumulator;
  bool include_self;
  bool in_place;  // the old values are in y: it is the same view as data, or data is copied there first
  IndexRange range;
  std::optional<Gather> gather;
  bool weighted;
  // A weight serves `weight_run` neighbouring columns, and the next weight lies `weight_step` further on. These two
  // stand in for the columns' own step in the weights, which is 0.
  int64_t weight_run = 1;
  int64_t weight_step = 0;

  // Its loops go forwards in the largest tensor. So where that is reversed, At(0) is not the first element of each.
  LoopNest<kTensors> planes;
  Loop<kTensors> rows;  // of the indices; in data and y, its step is that from one index to the next
  Loop<kTensors> columns = {1, {}};
  int64_t length;      // how many rows y has
  int rows_level = 0;  // how many of the planes' loops lie outside the rows in memory

  bool sorted = false;  // all planes and columns have the same indices, which ascend from 0 or more
  // These two are guesses from a few of the indices, and only change how fast a call is.
  bool nearby = true;          // updates that follow each other land in cells that are cached together
  bool many_negative = false;  // so many indices are negative that a branch on their sign would be slow

 private:
  void TakeColumns();
};

}  // namespace aicpu::lib_impl::scatter
