#include "support/generators.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/reference.h"

namespace aicpu::test {
namespace {

// An index that the new dtype cannot hold becomes one that it can.
void ChangeIndexType(Value& indices, DataType dtype, int64_t length) {
  Value changed(dtype, indices.dims);
  for (int64_t i = 0, size = indices.size(); i < size; ++i) {
    changed.SetInt(i, indices.Int(i));
    if (changed.Int(i) != indices.Int(i) || dtype == DT_UINT64)
      changed.SetInt(i, (indices.Int(i) + length) % length % 128);
  }
  indices = changed;
}

Case AnyScatter(Random& random, int64_t elements) {
  const int64_t rank = random.Between(0, 5);
  ScatterShape shape{random.Shape(rank, elements), {}, random.Between(0, std::max<int64_t>(rank, 1) - 1)};
  shape.pattern =
      random.Pick<Pattern>({Pattern::kUniform, Pattern::kDistinct, Pattern::kRowConstant, Pattern::kSorted});
  shape.indices = shape.data;
  if (rank > 0)
    shape.indices[shape.axis] =
        random.OneIn(2) ? random.Between(0, 2 * shape.data[shape.axis]) : random.Size(shape.data[shape.axis]);
  const bool ragged = random.OneIn(3);
  for (int64_t d = 0; d < rank && ragged; ++d) {
    if (d != shape.axis && random.OneIn(3)) shape.indices[d] = random.Between(1, shape.data[d]);
  }
  shape.updates = shape.indices;
  for (int64_t& dim : *shape.updates) dim += ragged && random.OneIn(4) ? 1 : 0;
  if (random.OneIn(2)) shape.axis -= std::max<int64_t>(rank, 1);
  const std::string reduction = random.Pick(kReductions);
  Case call = MakeScatter(random, shape, random.Pick(TypesFor(reduction)), reduction);
  if (random.OneIn(2)) call.include_self = random.OneIn(3);
  if (random.OneIn(3))
    ChangeIndexType(call.inputs[1], random.Pick(kIntegerTypes),
                    shape.data.empty() ? 1 : shape.data[(shape.axis + rank) % rank]);
  return call;
}

Case AnyRepeat(Random& random, int64_t elements) {
  const int64_t rank = random.Between(0, 5);
  const int64_t count = random.OneIn(20) ? 0 : random.Size(random.OneIn(4) ? elements : 20);
  std::optional<int64_t> axis;
  if (rank > 0 && !random.OneIn(6)) axis = random.OneIn(10) ? 1000 : random.Between(-rank, rank - 1);
  const Dims dims = random.Shape(rank, elements / (count + 1) + 1);
  const DataType dtype = random.Pick(kMovableTypes);
  return MakeRepeat(random, dtype, dims, axis, count, random.OneIn(2));
}

Case AnyReshape(Random& random, int64_t elements) {
  const DataType dtype = random.Pick(kIndexTypes);
  const auto rank = [&] { return random.Between(random.OneIn(10) ? 0 : 1, random.OneIn(4) ? 10 : 4); };
  Dims from(rank(), 1);
  Dims to(rank(), 1);
  // Both shapes are made of the same factors.
  const int64_t dim_limit = dtype == DT_INT32 ? INT32_MAX : INT64_MAX;
  int64_t room = random.OneIn(2) ? INT32_MAX : INT64_MAX;
  for (int i = 0; i < 12 && !from.empty() && !to.empty(); ++i) {
    int64_t& a = from[random.Bits() % from.size()];
    int64_t& b = to[random.Bits() % to.size()];
    const int64_t factor = random.Size(std::min(room, dim_limit / std::max(a, b)));
    a *= factor;
    b *= factor;
    room /= factor;
  }
  if (!to.empty() && random.OneIn(2)) to[random.Bits() % to.size()] = -1;
  return MakeReshape(random, dtype, random.Size(elements / 4 + 1) - 1, from, to);
}

}  // namespace

const std::vector<std::string> kOps = {"ScatterElements", "SparseReshape", "InvertPermutation", "RepeatInterleave",
                                       "LinSpace"};
const std::vector<std::string> kReductions = {"none", "add", "mul", "min", "max", "mean"};

int64_t Random::Size(int64_t greatest) {
  const int bits = 64 - __builtin_clzll(greatest);
  const int64_t limit = greatest >> Between(0, bits - 1);
  return Between(limit / 2 + 1, limit);
}

Dims Random::Shape(int64_t rank, int64_t elements) {
  Dims dims(rank);
  const std::vector<int64_t> order = Permutation(rank);
  for (int64_t axis : order) {
    dims[axis] = axis == order.back() ? Between(1, elements) : Size(elements);
    elements /= dims[axis];
  }
  return dims;
}

Value Random::Values(DataType dtype, const Dims& dims) {
  Value value(dtype, dims);
  // A pool of values that is then drawn from, which is much quicker for large tensors.
  Value pool(dtype, {std::min<int64_t>(value.size(), 4096)});
  for (uint8_t& byte : pool.bytes) byte = static_cast<uint8_t>(dtype == DT_BOOL ? Bits() % 2 : Bits());
  const std::vector<double> rare = {0.0, -0.0, 0.0, -0.0, INFINITY, -INFINITY, NAN, 3e-7, 1e-40, 6e4};
  for (int64_t i = 0, reals = pool.RealCount(); i < reals; ++i) {
    const double usual = static_cast<double>(Between(700000, 1400000)) / 1000001;
    pool.SetReal(i, OneIn(reals > 1000 ? 400 : 12) ? Pick(rare) : OneIn(2) ? usual : -usual);
  }
  const size_t width = value.width();
  for (size_t at = 0; at < value.bytes.size();) {
    const size_t from = at == 0 ? 0 : Bits() % pool.size() * width;
    const size_t bytes = std::min(pool.bytes.size() - from, value.bytes.size() - at);
    std::memcpy(&value.bytes[at], &pool.bytes[from], bytes);
    at += bytes;
  }
  return value;
}

std::vector<int64_t> Random::Permutation(int64_t n) {
  std::vector<int64_t> values(n);
  std::iota(values.begin(), values.end(), 0);
  for (int64_t i = n - 1; i > 0; --i) std::swap(values[i], values[Between(0, i)]);
  return values;
}

Case MakeScatter(Random& random, const ScatterShape& shape, DataType dtype, const std::string& reduction) {
  const Dims dims = shape.indices.empty() ? Dims{1} : shape.indices;
  const int64_t axis = shape.axis < 0 ? shape.axis + static_cast<int64_t>(dims.size()) : shape.axis;
  const int64_t length = shape.data.empty() ? 1 : shape.data[axis];
  const int64_t rows = dims[axis];
  const int64_t columns = Product(Dims(dims.begin() + axis + 1, dims.end()));
  const bool negatives = random.OneIn(2);
  const std::vector<int64_t> distinct = random.Permutation(shape.pattern == Pattern::kDistinct ? length : 0);

  Value indices(random.Pick(kIndexTypes), shape.indices);
  std::vector<int64_t> lane(rows);
  for (int64_t plane = 0, size = indices.size(); plane < size; plane += rows * columns) {
    for (int64_t column = 0; column < columns; ++column) {
      for (int64_t row = 0; row < rows && (column == 0 || shape.pattern != Pattern::kRowConstant); ++row) {
        lane[row] = distinct.empty() ? random.Between(0, length - 1) : distinct[row % length];
        if (negatives && random.OneIn(2)) lane[row] -= length;
        if (!distinct.empty()) std::swap(lane[row], lane[random.Between(0, row)]);
      }
      if (shape.pattern == Pattern::kSorted) std::sort(lane.begin(), lane.end());
      for (int64_t row = 0; row < rows; ++row) indices.SetInt(plane + row * columns + column, lane[row]);
    }
  }
  return {ops::kScatterElements,
          {random.Values(dtype, shape.data), indices, random.Values(dtype, shape.updates.value_or(shape.indices))},
          shape.axis,
          reduction};
}

Case MakeRepeat(Random& random, DataType dtype, const Dims& dims, std::optional<int64_t> axis, int64_t count,
                bool varying) {
  const auto rank = static_cast<int64_t>(dims.size());
  const int64_t length = axis.value_or(1000) == 1000 ? Product(dims) : dims[(*axis + rank) % rank];
  const Dims counts = varying ? Dims{length} : Dims(random.Between(0, 1), 1);
  Value repeats(random.Pick(kIndexTypes), counts);
  for (int64_t i = 0, size = repeats.size(); i < size; ++i)
    repeats.SetInt(i, varying ? random.Between(0, count) : count);
  return {ops::kRepeatInterleave, {random.Values(dtype, dims), repeats}, axis};
}

Case MakeReshape(Random& random, DataType dtype, int64_t rows, const Dims& from, const Dims& to) {
  const auto rank = static_cast<int64_t>(from.size());
  Value indices(dtype, {rows, rank});
  for (int64_t row = 0; row < rows; ++row) {
    const bool last_cell = random.OneIn(16);  // where a division by multiplying is least exact
    for (int64_t d = 0; d < rank; ++d)
      indices.SetInt(row * rank + d, last_cell ? from[d] - 1 : random.Between(0, from[d] - 1));
  }
  const auto shape_type = [&] { return Product(from) <= INT32_MAX ? random.Pick(kIndexTypes) : DT_INT64; };
  return {ops::kSparseReshape, {indices, Ints(shape_type(), from), Ints(shape_type(), to)}};
}

Case MakeInvert(Random& random, DataType dtype, int64_t n, int64_t reach) {
  Value x(dtype, {n});
  for (int64_t i = 0; i < n;) {
    const int64_t first = i;
    for (int64_t value : random.Permutation(std::min(reach, n - first))) x.SetInt(i++, first + value);
  }
  return {ops::kInvertPermutation, {x}};
}

Case MakeTransposition(DataType dtype, const Dims& dims, int64_t rest) {
  const int64_t size = Product(dims);
  Value x(dtype, {size + rest});
  for (int64_t i = 0; i < size + rest; ++i) {
    int64_t reversed = 0, left = i;
    for (auto dim = dims.rbegin(); dim != dims.rend(); left /= *dim++) reversed = reversed * *dim + left % *dim;
    x.SetInt(i, i < size ? reversed : i);
  }
  return {ops::kInvertPermutation, {x}};
}

Case MakeLinSpace(Random& random, DataType dtype, int64_t num) {
  const int64_t kind = random.Between(0, 4);
  const auto end = [&] {
    Value value = random.Values(dtype, Dims(random.Between(0, 1), 1));
    if (kind == 0) value.SetInt(0, random.Between(-20, 20));              // small integers, subnormals, NaNs
    if (kind == 1) value.SetInt(0, static_cast<int64_t>(random.Bits()));  // anything
    if (kind == 2) value.bytes.back() |= 0x7F;                            // near the limits
    return value;
  };
  return {ops::kLinSpace, {end(), end(), Ints(random.Pick(kIndexTypes), {num})}};
}

Case AnyCase(Random& random, const std::string& op, int64_t elements) {
  if (op == ops::kScatterElements) return AnyScatter(random, random.Size(elements));
  if (op == ops::kRepeatInterleave) return AnyRepeat(random, elements);
  if (op == ops::kSparseReshape) return AnyReshape(random, elements);
  const int64_t size = random.Size(elements);
  if (op == ops::kInvertPermutation && random.OneIn(5)) {
    const Dims dims = random.Shape(random.Between(2, 4), size);
    return MakeTransposition(random.Pick(kIndexTypes), dims, random.Between(0, 3));
  }
  if (op == ops::kInvertPermutation) return MakeInvert(random, random.Pick(kIndexTypes), size - 1);
  return MakeLinSpace(random, random.Pick(random.OneIn(2) ? kFloatTypes : kIntegerTypes), size);
}

}  // namespace aicpu::test
