// The rungs are close enough that any threshold lies between two of like size, so no ladder need know where the plans
// have theirs. Each number that a plan reads varies in some ladder.
#include "ladders.h"

#include <algorithm>

#include "array.h"

namespace aicpu::bench {
namespace {

constexpr int64_t kKi = 1024;
constexpr int64_t kMi = kKi * kKi;

using Names = std::vector<std::string>;

// Ops that only move elements tell dtypes apart by their width alone.
const Names kWidths = {"uint8", "float16", "float32", "int64", "complex128"};
const Names kNumbers = {"uint8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"};
const Names kIndices = {"int32", "int64"};

// The rungs in a range are each power of two, the number after it, and the one halfway to the next.
Dims Rungs(int64_t least, int64_t greatest) {
  Dims rungs;
  for (int64_t power = 1; power <= greatest; power *= 2) {
    for (int64_t rung : {power, power + 1, power + power / 2}) {
      if (rung >= least && rung <= greatest + 1 && (rungs.empty() || rung > rungs.back())) rungs.push_back(rung);
    }
  }
  return rungs;
}

Dims Each(int64_t least, int64_t greatest) {
  Dims rungs;
  for (int64_t rung = least; rung <= greatest; ++rung) rungs.push_back(rung);
  return rungs;
}

// How many parts of this size keep a call at about `total`.
int64_t Parts(int64_t total, int64_t size) { return std::max<int64_t>(total / size, 1); }

// A shape of this rank with 2^bits cells.
Dims Cube(int64_t rank, int64_t bits) {
  Dims dims(rank);
  for (int64_t axis = 0; axis < rank; ++axis) dims[axis] = int64_t{1} << (bits + axis) / rank;
  return dims;
}

// The layout of a tensor that is the start of one with `spare` more along the axis.
Layout Padded(Dims dims, int64_t axis, int64_t spare) {
  Layout layout;
  dims[axis] += spare;
  layout.within = dims;
  return layout;
}

// The cases below have no op and no dtype yet: Add gives them those.
Case Shaped(const Dims& shape, const std::string& pattern, int64_t count = 0, const Dims& new_shape = {}) {
  Case c;
  c.shape = shape;
  c.pattern = pattern;
  c.count = count;
  c.new_shape = new_shape;
  c.axis = 1;
  return c;
}

using Make = std::function<Case(int64_t rung)>;
using Add = std::function<void(const std::string& name, const Dims& rungs, const Make& make)>;

// Adds two ladders from a dense case to padded views: one for its first input, and one for its result.
void AddPadded(const Add& add, const std::string& name, const Case& dense, const Dims& input, const Dims& result) {
  for (const bool pads_input : {true, false}) {
    add((pads_input ? "input-spare/" : "output-spare/") + name, {0, 1, 2}, [=](int64_t spare) {
      Case c = dense;
      (pads_input ? c.layout : c.out_layout) = Padded(pads_input ? input : result, input.size() - 1, spare);
      return c;
    });
  }
}

void AddRepeats(const Add& add, int64_t width) {
  const int64_t total = 256 * kKi / width;
  for (const std::string counts : {"same", "uniform"}) {
    const auto repeat = [=](const Dims& dims, int64_t count = 3) { return Shaped(dims, counts, count); };
    add("size/" + counts, Rungs(8, 32 * total), [=](int64_t n) { return repeat({1, n}); });
    // By 1 is a plain copy.
    add("count/" + counts, Rungs(2, kKi), [=](int64_t n) { return repeat({1, 2 * total / n}, n); });
    add("count/" + counts + "-rows", Rungs(2, kKi), [=](int64_t n) { return repeat({64, Parts(total, 16 * n)}, n); });
    add("slice/" + counts, Rungs(1, 2 * kKi), [=](int64_t n) { return repeat({1, total / n, n}); });
    add("slice/" + counts + "-rows", Rungs(1, 64), [=](int64_t n) { return repeat({Parts(total, 64 * n), 64, n}); });
    add("slice/" + counts + "-view", Rungs(1, 8 * kKi), [=](int64_t n) {
      Case c = repeat({2, Parts(total, 2 * n) + 8, n});
      c.layout = Padded(c.shape, 1, 1);
      return c;
    });
    for (const int64_t columns : {16, 512}) {
      const Dims x = {total / columns, columns};
      const Dims result = {x[0], counts == "same" ? 3 * columns : 3 * columns / 2};
      AddPadded(add, counts + (columns == 16 ? "-short-rows" : "-long-rows"), repeat(x), x, result);
    }
  }
  const auto varying = [=](int64_t rows, int64_t columns) { return Shaped({rows, columns}, "uniform", 3); };
  add("rows/uniform", Rungs(1, 128), [=](int64_t n) { return varying(n, 2000); });
  add("columns/uniform", Rungs(2, total / 4), [=](int64_t n) { return varying(std::max<int64_t>(total / n, 64), n); });
}

void AddReshapes(const Add& add, int64_t /*width*/) {
  constexpr int64_t kCoordinates = 32 * kKi;
  const auto reshape = [=](const Dims& from, const Dims& to) {
    return Shaped(from, "uniform", kCoordinates / std::max(from.size(), to.size()), to);
  };
  add("rows/2-to-3", Rungs(1, kMi), [=](int64_t n) { return Shaped({600, 700}, "uniform", n, {30, 70, -1}); });
  for (const int64_t rank : {2, 3, 4, 6}) {
    add("size-bits/rank-" + std::to_string(rank), Each(28, 62),
        [=](int64_t n) { return reshape(Cube(rank, n), Cube(rank, n)); });
  }
  for (const int64_t bits : {30, 40, 60}) {
    const std::string size = std::to_string(bits) + "-bits";
    const int64_t least = bits > 30 ? 2 : 1;
    add("old-rank/" + size, Rungs(least, 64), [=](int64_t n) { return reshape(Cube(n, bits), Cube(2, bits)); });
    add("new-rank/" + size, Rungs(least, 64), [=](int64_t n) { return reshape(Cube(2, bits), Cube(n, bits)); });
    add("both-ranks/" + size, Rungs(least, 64), [=](int64_t n) { return reshape(Cube(n, bits), Cube(n, bits)); });
  }
  const Dims rows = {kCoordinates / 3, 3};
  AddPadded(add, "rank-3", reshape(Cube(3, 30), Cube(3, 30)), rows, rows);
}

void AddInversions(const Add& add, int64_t /*width*/) {
  constexpr int64_t kBits = 21;
  constexpr int64_t kCount = int64_t{1} << kBits;
  const auto transposition = [](const Dims& dims) { return Shaped({Product(dims)}, "transposed", 0, dims); };
  add("size/shuffled", Rungs(8, 8 * kMi), [=](int64_t n) { return Shaped({n}, "local", n); });
  add("size/nearly-sorted", Rungs(64, 4 * kMi), [=](int64_t n) { return Shaped({n}, "local", 64); });
  add("reach/shuffled", Rungs(kKi, kCount), [=](int64_t n) { return Shaped({kCount}, "local", n); });
  add("side/matrix", Rungs(8, 2 * kKi), [=](int64_t n) { return transposition({n, n}); });
  add("side/cube", Rungs(4, 128), [=](int64_t n) { return transposition({n, n, n}); });
  add("rows/matrix", Rungs(2, kKi), [=](int64_t n) { return transposition({n, kCount / n}); });
  add("columns/matrix", Rungs(2, kKi), [=](int64_t n) { return transposition({kCount / n, n}); });
  add("rank/transposed", Each(2, kBits), [=](int64_t n) { return transposition(Cube(n, kBits)); });
  for (const bool input : {true, false}) {
    for (const bool shuffled : {true, false}) {
      add(std::string(input ? "input-step/" : "output-step/") + (shuffled ? "shuffled" : "matrix"), Each(1, 3),
          [=](int64_t step) {
            Case c = shuffled ? Shaped({kCount}, "local", kCount) : transposition(Cube(2, kBits));
            (input ? c.layout : c.out_layout).step = {step};
            return c;
          });
    }
  }
}

void AddLinSpaces(const Add& add, int64_t width) {
  add("size/dense", Rungs(2, 32 * kMi / width), [=](int64_t n) { return Shaped({n}, ""); });
}

// There is an index for each of the "cells", or one for each of the "rows" that is written out, or one that is
// "expanded".
void AddScatters(const Add& add, int64_t width, const std::string& reduction, const std::string& index) {
  const std::string kind = reduction + "-" + index;
  const int64_t wide = index == "cells" ? 1 : 16;
  const int64_t most_cells = 32 * kMi / width;
  constexpr int64_t kUpdates = 256 * kKi;
  const auto scatter = [=](const Dims& dims, int64_t rows) {
    Case c = Shaped(dims, index == "rows" ? "row-constant" : "uniform");
    c.index_shape = {dims[0], rows, dims[2]};
    c.reduction = reduction;
    if (index == "expanded") c.index_layout.expand = {0, 2};
    return c;
  };
  add("size/" + kind, Rungs(1, 4 * kKi), [=](int64_t n) { return scatter({1, n, wide}, n); });
  add("planes/" + kind, Rungs(1, 64), [=](int64_t n) {
    return scatter({n, kUpdates / wide / n, wide}, kUpdates / wide / n);
  });
  add("length/" + kind, Rungs(64, most_cells / wide), [=](int64_t n) {
    return scatter({1, n, wide}, kUpdates / wide);
  });
  add("length/" + kind + "-wide", Rungs(4, most_cells / 128), [=](int64_t n) {
    return scatter({1, n, 128}, kUpdates / 128);
  });
  add("columns/" + kind, Rungs(1, 4 * kKi), [=](int64_t n) { return scatter({1, kUpdates / n, n}, kUpdates / n); });
  for (const bool in_place : {false, true}) {
    add("updates/" + kind + (in_place ? "-in-place" : ""), Rungs(1, 16 * kKi), [=](int64_t n) {
      Case c = scatter({1, 16 * kKi, 64}, n);
      c.in_place = in_place;
      return c;
    });
  }
  for (const int64_t axis : {1, 2}) {
    add((axis == 1 ? "spare-rows/" : "spare-columns/") + kind, {0, 1, 2}, [=](int64_t spare) {
      Case c = scatter({2, 2000, 256}, 2000);
      c.updates_layout = Padded(c.index_shape, axis, spare);
      return c;
    });
  }
  const Dims data = {1, 2000, 256};
  AddPadded(add, kind, scatter(data, 2000), data, data);
}

}  // namespace

std::vector<Ladder> AllLadders() {
  std::vector<Ladder> ladders;
  const auto for_each = [&](const std::string& op, const Names& dtypes, const auto& add_ladders) {
    for (const std::string& dtype : dtypes) {
      const auto add = [&](const std::string& name, const Dims& rungs, const Make& make) {
        const auto case_at = [=](int64_t rung) {
          Case c = make(rung);
          c.op = op;
          c.dtype = dtype;
          return c;
        };
        // NOLINTNEXTLINE(performance-inefficient-string-concatenation): once for each ladder
        ladders.push_back({op + "/" + name + "/" + dtype, rungs, case_at});
      };
      add_ladders(add, Dtype::Named(dtype).width());
    }
  };
  for_each("repeat", kWidths, AddRepeats);
  for_each("reshape", kIndices, AddReshapes);
  for_each("invert", kIndices, AddInversions);
  for_each("linspace", kNumbers, AddLinSpaces);
  for (const std::string reduction : {"none", "add", "max", "mean"}) {
    for (const std::string index : {"cells", "rows", "expanded"}) {
      for_each("scatter", reduction == "none" ? kWidths : kNumbers,
               [&](const Add& add, int64_t width) { AddScatters(add, width, reduction, index); });
    }
  }
  return ladders;
}

}  // namespace aicpu::bench
