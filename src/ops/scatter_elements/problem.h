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
//
// A tile is what a thread takes: a group of whole planes, or a strip of one plane's columns. Tiles share no cell.
#pragma once

#include <cstdint>

#include "core/loop_nest.h"
#include "ops/scatter_elements/reducers.h"

namespace aicpu::lib_impl::scatter_elements {

// The first three are also the op's inputs.
enum Tensor { kData, kIndices, kUpdates, kY, kTensors };
using Steps = Offsets<kTensors>;
using Views = std::array<View, kTensors>;

// From here on, rows that have one index each are combined in vectors.
inline constexpr int64_t kLeastRowColumns = 2;

// Where the axis runs fastest, each plane is one lane. Lanes that share their indices can be the columns of rows
// instead: joined where they lie, or transposed in a buffer.
enum class Lanes { kApart, kJoined, kTransposed };
inline constexpr int64_t kLeastTransposedRow = 32;  // bytes

struct Problem {
  // For views of one rank, which is not 0, that are not empty. It covers the cells that the indices can reach.
  Problem(const Views& views, int64_t axis, Reduction how, bool with_self, bool data_is_y, int threads);

  // Sums and products of halves are kept in float32, so a cell may be wider than an element.
  bool widened() const { return cell_type != dtype; }
  int64_t cell_bytes() const { return widened() ? 4 : width; }
  bool counted() const { return reduction == Reduction::kMean; }
  // Whether a cell is more than an element of y can hold, until it has had all its updates.
  bool accumulates() const { return widened() || counted(); }

  int64_t plane_cells() const { return length * columns.size; }
  bool constant_rows() const { return columns.size >= kLeastRowColumns && columns.step[kIndices] == 0; }
  // For dense rows of indices.
  void GuessConstantRows(bool guess) {
    rows_are_guessed = guess;
    columns.step[kIndices] = guess ? 0 : 1;
  }
  // How many planes lie side by side within a row, where their dims do not merge with the columns.
  int64_t InterleavedPlanes() const;
  bool HasDensePlanes(Tensor tensor) const {
    return (columns.size == 1 || columns.step[tensor] == 1) && (length == 1 || rows.step[tensor] == columns.size);
  }

  DataType dtype;
  DataType cell_type;
  DataType index_type;
  int64_t width;
  Reduction reduction;
  bool include_self;
  bool in_place;

  LoopNest<kTensors> planes;
  Loop<kTensors> rows;  // of the indices; in data and y, its step is that from one index to the next
  Loop<kTensors> columns = {1, {}};
  int64_t length;
  Lanes lanes = Lanes::kApart;
  int rows_level = 0;  // how many of the planes' loops lie outside the rows in memory

  // By a few samples, updates that follow each other land in cells that are cached together.
  bool nearby = true;
  // Only a few samples say that each row has one index, so a run must scan them all first.
  bool rows_are_guessed = false;
};

}  // namespace aicpu::lib_impl::scatter_elements
