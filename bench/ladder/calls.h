// Valid calls of any size, on seeded data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "aicpu/aicpu.h"

namespace aicpu::ladder {

using Dims = std::vector<int64_t>;

struct Tensor {
  DataType dtype;
  Dims dims;
  std::vector<char> bytes;
  Dims strides = {};
};

struct Call {
  std::string op;
  std::vector<Tensor> inputs;
  std::vector<Attribute> attrs = {};
  std::vector<Tensor> outputs = {};
  bool in_place = false;

  // Those read and written, but not those of a tensor that is only updated, nor an expanded one twice.
  int64_t Elements() const;
};

// The same values, as the start of a tensor that has `spare` more along the axis.
void Pad(Tensor& tensor, int64_t axis, int64_t spare);
// The same values, `step` apart.
void Spread(Tensor& tensor, int64_t step);

enum class Counts { kSame, kUpTo };
// Along axis 1.
Call Repeat(DataType dtype, const Dims& dims, Counts kind, int64_t count);

Call Reshape(DataType dtype, int64_t rows, const Dims& from, const Dims& to);

// Each block of `reach` values is shuffled.
Call InvertShuffle(DataType dtype, int64_t count, int64_t reach);
// The permutation that reverses the axes of such a tensor.
Call InvertTransposition(DataType dtype, const Dims& dims);

Call LinSpace(DataType dtype, int64_t count);

// One index for each update, or for each row of them: written out, or with a stride of 0.
enum class Index { kCells, kRows, kExpanded };
// `rows` updates along axis 1 of [planes, length, columns].
Call Scatter(DataType dtype, const std::string& reduction, const Dims& dims, int64_t rows, Index index);

}  // namespace aicpu::ladder
