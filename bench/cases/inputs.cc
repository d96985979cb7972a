#include "inputs.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "random.h"

namespace aicpu::bench {
namespace {

// An ordinary number of this dtype. Factors keep a long product away from zero and infinity.
double RandomNumber(Random& random, const Dtype& dtype, bool factor, bool imaginary) {
  if (dtype.type == DT_BOOL) return random.Below(2);
  if (dtype.IsInteger()) return random.Between(-1000, 1000) | (factor ? 1 : 0);
  const double value = 4 * random.Fraction() - 2;
  if (factor && dtype.width() == 2) return std::copysign(1, value);
  return factor ? value / 500 + (imaginary ? 0 : 1) : value;
}

// One block of random values, of a prime length, is repeated to save time.
Array Values(Random& random, Array array, bool factors = false) {
  const int64_t width = array.dtype.width(), parts = array.dtype.dlpack.code == kDLComplex ? 2 : 1;
  const int64_t block_bytes = std::min(array.bytes, 16381 * width);
  for (int64_t i = 0; i < block_bytes / width * parts; ++i) {
    array.SetNumber(i, RandomNumber(random, array.dtype, factors, i % parts == 1));
  }
  for (int64_t at = block_bytes; at < array.bytes; at += block_bytes) {
    std::memcpy(array.as<char>() + at, array.as<char>(), std::min(block_bytes, array.bytes - at));
  }
  return array;
}

Array Integers(Array array, const Dims& values) {
  array.SetIntegers(values);
  return array;
}

Array Scalar(const std::string& dtype, double value) {
  Array array(dtype, {});
  array.SetNumber(0, value);
  return array;
}

// Draws sequences of indices below a limit.
class IndexSource {
 public:
  IndexSource(Random& random, std::string pattern, int64_t limit)
      : random_(random), pattern_(std::move(pattern)), limit_(limit), deck_(pattern_ == "distinct" ? limit : 0) {
    std::iota(deck_.begin(), deck_.end(), 0);
  }

  void Draw(int64_t count, int64_t* indices, int64_t stride) {
    const auto fill = [&](const auto& index_at) {
      for (int64_t i = 0; i < count; ++i) indices[i * stride] = index_at(i);
    };
    if (pattern_ == "uniform" || pattern_ == "row-constant") {
      fill([&](int64_t) { return random_.Below(limit_); });
    } else if (pattern_ == "negative") {
      fill([&](int64_t) { return random_.Between(-limit_, limit_ - 1); });
    } else if (pattern_ == "sorted" || pattern_ == "sorted-row-constant") {
      double position = 0;  // the gaps between sorted uniform values are exponential
      fill([&](int64_t) {
        position -= std::log(1 - random_.Fraction()) / (count + 1);
        return std::min(static_cast<int64_t>(std::min(position, 1.0) * limit_), limit_ - 1);
      });
    } else if (pattern_ == "skewed") {  // Zipf's law, with the popular values spread over the range
      fill([&](int64_t) { return (random_.LogUniform(1, limit_) - 1) * 1'000'000'007 % limit_; });
    } else if (pattern_ == "windows") {  // one index in each window, as in unpooling
      fill([&, window = limit_ / count](int64_t i) { return i * window + random_.Below(window); });
    } else if (pattern_ == "distinct") {
      fill([&](int64_t i) {
        std::swap(deck_[i], deck_[random_.Between(i, limit_ - 1)]);
        return deck_[i];
      });
    } else {
      throw std::runtime_error("there is no pattern " + pattern_);
    }
  }

 private:
  Random& random_;
  std::string pattern_;
  int64_t limit_;
  Dims deck_;
};

Tensors Scatter(const Case& c, Random& random) {
  const auto [planes, rows, columns] = AroundAxis(c.index_layout.Stored(c.index_shape), c.axis);
  // A row-constant index is written out for every column, as in an ONNX model.
  const bool row_constant = c.pattern.find("row-constant") != std::string::npos;
  IndexSource source(random, c.pattern, AroundAxis(c.shape, c.axis).length);
  Dims indices(planes * rows * columns);
  for (int64_t plane = 0; plane < planes; ++plane) {
    for (int64_t column = 0; column < (row_constant ? 1 : columns); ++column) {
      source.Draw(rows, &indices[plane * rows * columns + column], columns);
    }
  }
  for (size_t at = 0; row_constant && at < indices.size(); at += columns)
    std::fill_n(&indices[at], columns, indices[at]);

  const Array data = Values(random, {c.dtype, c.shape, c.layout});
  const Array updates = Values(random, {c.dtype, c.index_shape, c.updates_layout}, c.reduction == "mul");
  if (updates.bytes == updates.dtype.width()) updates.SetNumber(0, 1);  // as in a count or a mask
  return {"ScatterElements",
          {data, Integers({c.index_dtype, c.index_shape, c.index_layout}, indices), updates},
          {c.in_place ? data : Array(c.dtype, c.shape, c.out_layout)}};
}

// The pattern "same" is one count for all slices. With "equal", "uniform" or "skewed", each slice has its own.
Tensors Repeat(const Case& c, Random& random) {
  const int64_t slices = AroundAxis(c.shape, c.axis).length;
  const bool one_count = c.pattern == "same";
  Dims counts(one_count ? 1 : slices, c.count);
  // The counts are evenly spread, so that even a few slices give a result of about the planned size.
  for (int64_t i = 0; i < slices && (c.pattern == "uniform" || c.pattern == "skewed"); ++i) {
    const double quantile = (i + 0.5) / slices;
    counts[i] = c.pattern == "uniform" ? quantile * (c.count + 1) : std::pow(c.count + 2, quantile) - 1;
  }
  random.Shuffle(counts.begin(), counts.end());
  Dims result = c.shape;
  result[(c.axis + result.size()) % result.size()] =
      one_count ? slices * c.count : std::accumulate(counts.begin(), counts.end(), int64_t{0});
  return {"RepeatInterleave",
          {Values(random, {c.dtype, c.shape, c.layout}),
           Integers({c.index_dtype, one_count ? Dims{} : Dims{slices}}, counts)},
          {Array(c.dtype, result, c.out_layout)}};
}

Tensors Reshape(const Case& c, Random& random) {
  const int64_t rank = c.shape.size(), new_rank = c.new_shape.size();
  Dims coordinates(c.count * rank);
  // Each row starts with its flat position, from which the later coordinates are then divided out.
  IndexSource(random, c.pattern, Product(c.shape)).Draw(c.count, coordinates.data(), rank);
  for (int64_t row = 0; row < c.count * rank; row += rank) {
    for (int64_t dim = rank - 1; dim > 0; --dim) {
      coordinates[row + dim] = coordinates[row] % c.shape[dim];
      coordinates[row] /= c.shape[dim];
    }
  }
  const std::string shape_dtype = Product(c.shape) > INT32_MAX ? "int64" : c.dtype;
  return {"SparseReshape",
          {Integers({c.dtype, {c.count, rank}, c.layout}, coordinates), Integers({shape_dtype, {rank}}, c.shape),
           Integers({shape_dtype, {new_rank}}, c.new_shape)},
          {Array(c.dtype, {c.count, new_rank}, c.out_layout), Array(shape_dtype, {new_rank})}};
}

Tensors Invert(const Case& c, Random& random) {
  const int64_t length = c.shape[0];
  Dims x(length);
  std::iota(x.begin(), x.end(), 0);
  if (c.pattern == "random") random.Shuffle(x.begin(), x.end());
  if (c.pattern == "reversed") std::reverse(x.begin(), x.end());
  for (int64_t at = 0; c.pattern == "local" && at < length; at += c.count) {  // each block is shuffled
    random.Shuffle(x.begin() + at, x.begin() + std::min(at + c.count, length));
  }
  for (int64_t block = 1; c.pattern == "blocks" && block < length / c.count; ++block) {  // the blocks change places
    std::swap_ranges(&x[block * c.count], &x[block * c.count] + c.count, &x[random.Below(block) * c.count]);
  }
  if (c.pattern == "transposed") {  // it reverses the axes of a tensor of new_shape
    const Dims strides = Layout().Strides(c.new_shape);
    for (int64_t axis = 0, done = 1; done < Product(c.new_shape); done *= c.new_shape[axis++]) {
      for (int64_t i = done; i < done * c.new_shape[axis]; ++i) x[i] = x[i - done] + strides[axis];
    }
  }
  return {"InvertPermutation", {Integers({c.dtype, c.shape, c.layout}, x)}, {Array(c.dtype, c.shape, c.out_layout)}};
}

}  // namespace

Tensors MakeTensors(const Case& c) {
  Random random(c.name);
  if (c.op == "scatter") return Scatter(c, random);
  if (c.op == "repeat") return Repeat(c, random);
  if (c.op == "reshape") return Reshape(c, random);
  if (c.op == "invert") return Invert(c, random);
  return {"LinSpace",
          {Scalar(c.dtype, c.start), Scalar(c.dtype, c.stop), Scalar("int64", c.shape[0])},
          {Array(c.dtype, c.shape, c.out_layout)}};
}

}  // namespace aicpu::bench
