// The rungs are close enough that any threshold lies between two of like size, so no ladder need know where the plans
// have theirs. Each number that a plan reads varies in some ladder.
#include "ladders.h"

#include <algorithm>

namespace aicpu::ladder {
namespace {

constexpr int64_t kKi = 1024;
constexpr int64_t kMi = kKi * kKi;

struct Type {
  const char* name;
  DataType dtype;
};

// Ops that only move elements know them by their width.
const std::vector<Type> kWidths = {{"uint8", DT_UINT8},
                                   {"float16", DT_FLOAT16},
                                   {"float32", DT_FLOAT},
                                   {"int64", DT_INT64},
                                   {"complex128", DT_COMPLEX128}};
const std::vector<Type> kNumbers = {{"uint8", DT_UINT8},   {"int16", DT_INT16},     {"int32", DT_INT32},
                                    {"int64", DT_INT64},   {"float16", DT_FLOAT16}, {"bfloat16", DT_BFLOAT16},
                                    {"float32", DT_FLOAT}, {"float64", DT_DOUBLE}};
const std::vector<Type> kIndices = {{"int32", DT_INT32}, {"int64", DT_INT64}};

// Each power of two, the number after it, and the one halfway to the next.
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

using Make = std::function<Call(int64_t)>;
using Add = std::function<void(const std::string& name, const Dims& rungs, const Make& call)>;

// Ladders from a dense tensor to views of it, for the first input and the first output.
void AddPadded(const Add& add, const std::string& name, int64_t axis, const std::function<Call()>& dense) {
  for (const bool input : {true, false}) {
    add((input ? "input-spare/" : "output-spare/") + name, {0, 1, 2}, [=](int64_t spare) {
      Call call = dense();
      Pad((input ? call.inputs : call.outputs)[0], axis, spare);
      return call;
    });
  }
}

void AddRepeats(const Add& add, DataType dtype) {
  const int64_t total = 256 * kKi / GetSizeByDataType(dtype);
  for (const Counts kind : {Counts::kSame, Counts::kUpTo}) {
    const std::string counts = kind == Counts::kSame ? "same" : "varying";
    const auto repeat = [=](const Dims& dims, int64_t count = 3) { return Repeat(dtype, dims, kind, count); };
    add("size/" + counts, Rungs(8, 32 * total), [=](int64_t n) { return repeat({1, n}); });
    // By 1 is a plain copy.
    add("count/" + counts, Rungs(2, kKi), [=](int64_t n) { return repeat({1, 2 * total / n}, n); });
    add("count/" + counts + "-rows", Rungs(2, kKi), [=](int64_t n) { return repeat({64, Parts(total, 16 * n)}, n); });
    add("slice/" + counts, Rungs(1, 2 * kKi), [=](int64_t n) { return repeat({1, total / n, n}); });
    add("slice/" + counts + "-rows", Rungs(1, 64), [=](int64_t n) { return repeat({Parts(total, 64 * n), 64, n}); });
    add("slice/" + counts + "-view", Rungs(1, 8 * kKi), [=](int64_t n) {
      Call call = repeat({2, Parts(total, 2 * n) + 8, n});
      Pad(call.inputs[0], 1, 1);
      return call;
    });
    AddPadded(add, counts + "-short-rows", 1, [=] { return repeat({total / 16, 16}); });
    AddPadded(add, counts + "-long-rows", 1, [=] { return repeat({total / 512, 512}); });
  }
  const auto varying = [=](int64_t rows, int64_t columns) { return Repeat(dtype, {rows, columns}, Counts::kUpTo, 3); };
  add("rows/varying", Rungs(1, 128), [=](int64_t n) { return varying(n, 2000); });
  add("columns/varying", Rungs(2, total / 4), [=](int64_t n) { return varying(std::max<int64_t>(total / n, 64), n); });
}

void AddReshapes(const Add& add, DataType dtype) {
  constexpr int64_t kCoordinates = 32 * kKi;
  const auto reshape = [=](const Dims& from, const Dims& to) {
    return Reshape(dtype, kCoordinates / static_cast<int64_t>(std::max(from.size(), to.size())), from, to);
  };
  add("rows/2-to-3", Rungs(1, kMi), [=](int64_t n) { return Reshape(dtype, n, {600, 700}, {30, 70, -1}); });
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
  AddPadded(add, "rank-3", 1, [=] { return reshape(Cube(3, 30), Cube(3, 30)); });
}

void AddInversions(const Add& add, DataType dtype) {
  constexpr int64_t kBits = 21;
  constexpr int64_t kCount = int64_t{1} << kBits;
  add("size/shuffled", Rungs(8, 8 * kMi), [=](int64_t n) { return InvertShuffle(dtype, n, n); });
  add("size/nearly-sorted", Rungs(64, 4 * kMi), [=](int64_t n) { return InvertShuffle(dtype, n, 64); });
  add("reach/shuffled", Rungs(kKi, kCount), [=](int64_t n) { return InvertShuffle(dtype, kCount, n); });
  add("side/matrix", Rungs(8, 2 * kKi), [=](int64_t n) { return InvertTransposition(dtype, {n, n}); });
  add("side/cube", Rungs(4, 128), [=](int64_t n) { return InvertTransposition(dtype, {n, n, n}); });
  add("rows/matrix", Rungs(1, kKi), [=](int64_t n) { return InvertTransposition(dtype, {n, kCount / n}); });
  add("columns/matrix", Rungs(1, kKi), [=](int64_t n) { return InvertTransposition(dtype, {kCount / n, n}); });
  add("rank/transposed", Each(2, kBits), [=](int64_t n) { return InvertTransposition(dtype, Cube(n, kBits)); });
  for (const bool input : {true, false}) {
    for (const bool shuffled : {true, false}) {
      add(std::string(input ? "input-step/" : "output-step/") + (shuffled ? "shuffled" : "matrix"), Each(1, 3),
          [=](int64_t step) {
            Call call = shuffled ? InvertShuffle(dtype, kCount, kCount) : InvertTransposition(dtype, Cube(2, kBits));
            Spread((input ? call.inputs : call.outputs)[0], step);
            return call;
          });
    }
  }
}

void AddLinSpaces(const Add& add, DataType dtype) {
  add("size/dense", Rungs(2, 32 * kMi / GetSizeByDataType(dtype)), [=](int64_t n) { return LinSpace(dtype, n); });
}

void AddScatters(const Add& add, DataType dtype, const std::string& reduction, Index index) {
  const char* const index_names[] = {"-cells", "-rows", "-expanded"};
  const std::string kind = reduction + index_names[static_cast<int>(index)];
  const int64_t wide = index == Index::kCells ? 1 : 16;
  const int64_t most_cells = 32 * kMi / GetSizeByDataType(dtype);
  constexpr int64_t kUpdates = 256 * kKi;
  const auto scatter = [=](const Dims& dims, int64_t rows) { return Scatter(dtype, reduction, dims, rows, index); };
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
      Call call = scatter({1, 16 * kKi, 64}, n);
      call.in_place = in_place;
      return call;
    });
  }
  for (const int64_t axis : {1, 2}) {
    add((axis == 1 ? "spare-rows/" : "spare-columns/") + kind, {0, 1, 2}, [=](int64_t spare) {
      Call call = scatter({2, 2000, 256}, 2000);
      Pad(call.inputs[2], axis, spare);
      return call;
    });
  }
  AddPadded(add, kind, 2, [=] { return scatter({1, 2000, 256}, 2000); });
}

}  // namespace

std::vector<Ladder> AllLadders() {
  std::vector<Ladder> ladders;
  const auto for_each = [&](const std::string& op, const std::vector<Type>& types,
                            const std::function<void(const Add&, DataType)>& add_ladders) {
    for (const Type& type : types) {
      const auto add = [&](const std::string& name, const Dims& rungs, const Make& call) {
        // NOLINTNEXTLINE(performance-inefficient-string-concatenation): once for each ladder
        ladders.push_back({op + "/" + name + "/" + type.name, rungs, call});
      };
      add_ladders(add, type.dtype);
    }
  };
  for_each("repeat", kWidths, AddRepeats);
  for_each("reshape", kIndices, AddReshapes);
  for_each("invert", kIndices, AddInversions);
  for_each("linspace", kNumbers, AddLinSpaces);
  for (const std::string reduction : {"none", "add", "max", "mean"}) {
    for (const Index index : {Index::kCells, Index::kRows, Index::kExpanded}) {
      for_each("scatter", reduction == "none" ? kWidths : kNumbers,
               [&](const Add& add, DataType dtype) { AddScatters(add, dtype, reduction, index); });
    }
  }
  return ladders;
}

}  // namespace aicpu::ladder
