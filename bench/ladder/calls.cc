#include "calls.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace aicpu::ladder {
namespace {

int64_t Product(const Dims& dims) { return std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies<>()); }

// A linear congruential generator, as the standard's take longer than the calls that are timed.
int64_t Below(int64_t limit) {
  __extension__ using Wide = unsigned __int128;
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return static_cast<int64_t>(Wide{state} * limit >> 64);
}

// Every byte is in [0x30, 0x3F], which makes ordinary numbers in any dtype.
Tensor Values(DataType dtype, const Dims& dims) {
  constexpr size_t kPeriod = 65536 - 16;
  Tensor tensor{dtype, dims, std::vector<char>(Product(dims) * GetSizeByDataType(dtype))};
  std::vector<char>& bytes = tensor.bytes;
  std::generate_n(bytes.begin(), std::min(kPeriod, bytes.size()), [] { return static_cast<char>(0x30 + Below(16)); });
  for (size_t at = kPeriod; at < bytes.size(); at += kPeriod) {
    std::copy_n(bytes.begin(), std::min(kPeriod, bytes.size() - at), &bytes[at]);
  }
  return tensor;
}

template <typename ValueAt>
Tensor Integers(DataType dtype, const Dims& dims, const ValueAt& value_at) {
  const int64_t count = Product(dims);
  Tensor tensor{dtype, dims, std::vector<char>(count * GetSizeByDataType(dtype))};
  const auto fill = [&](auto* values) {
    for (int64_t i = 0; i < count; ++i) values[i] = value_at(i);
  };
  char* data = tensor.bytes.data();
  dtype == DT_INT32 ? fill(reinterpret_cast<int32_t*>(data)) : fill(reinterpret_cast<int64_t*>(data));
  return tensor;
}

Tensor List(DataType dtype, const Dims& values) {
  return Integers(dtype, {static_cast<int64_t>(values.size())}, [&](int64_t i) { return values[i]; });
}

Dims DenseStrides(const Dims& dims) {
  Dims strides(dims.size());
  std::exclusive_scan(dims.rbegin(), dims.rend(), strides.rbegin(), int64_t{1}, std::multiplies<>());
  return strides;
}

Call WithOutputs(Call call) {
  std::vector<InputTensor> inputs;
  for (const Tensor& x : call.inputs) inputs.emplace_back(x.dtype, x.bytes.data(), x.dims, x.strides);
  std::vector<TensorSpec> specs;
  if (InferOp(call.op, inputs, call.attrs, &specs) != KERNEL_STATUS_OK) throw std::runtime_error(LastErrorMessage());
  for (const auto& [dtype, dims] : specs) {
    call.outputs.push_back({dtype, dims, std::vector<char>(Product(dims) * GetSizeByDataType(dtype))});
  }
  return call;
}

// Unlike a braced list, this moves the tensors.
template <typename... Tensors>
std::vector<Tensor> Inputs(Tensors... tensors) {
  std::vector<Tensor> all;
  (all.push_back(std::move(tensors)), ...);
  return all;
}

// Puts `spare` unused elements after every `run` elements.
void Space(Tensor& tensor, int64_t run, int64_t spare) {
  const int64_t width = GetSizeByDataType(tensor.dtype);
  const int64_t runs = Product(tensor.dims) / run;
  std::vector<char> bytes(runs * (run + spare) * width);
  for (int64_t i = 0; i < runs; ++i) {
    std::memcpy(&bytes[i * (run + spare) * width], &tensor.bytes[i * run * width], run * width);
  }
  tensor.bytes = std::move(bytes);
}

}  // namespace

int64_t Call::Elements() const {
  const auto add = [](int64_t sum, const Tensor& tensor) {
    return sum + std::min<int64_t>(Product(tensor.dims), tensor.bytes.size() / GetSizeByDataType(tensor.dtype));
  };
  const int64_t read = std::accumulate(inputs.begin() + (in_place ? 1 : 0), inputs.end(), int64_t{0}, add);
  return in_place ? read : std::accumulate(outputs.begin(), outputs.end(), read, add);
}

void Pad(Tensor& tensor, int64_t axis, int64_t spare) {
  Dims whole = tensor.dims;
  whole[axis] += spare;
  tensor.strides = DenseStrides(whole);
  Space(tensor, tensor.dims[axis] * tensor.strides[axis], spare * tensor.strides[axis]);
}

void Spread(Tensor& tensor, int64_t step) {
  tensor.strides = DenseStrides(tensor.dims);
  for (int64_t& stride : tensor.strides) stride *= step;
  Space(tensor, 1, step - 1);
}

Call Repeat(DataType dtype, const Dims& dims, Counts kind, int64_t count) {
  // The first count is never 0, so that there is an output.
  const auto count_at = [&](int64_t i) { return i == 0 ? count : Below(count + 1); };
  return WithOutputs({ops::kRepeatInterleave,
                      Inputs(Values(dtype, dims), Integers(DT_INT64, {kind == Counts::kSame ? 1 : dims[1]}, count_at)),
                      {{ops::kAxis, 1}}});
}

Call Reshape(DataType dtype, int64_t rows, const Dims& from, const Dims& to) {
  size_t axis = 0;
  const auto next = [&](int64_t /*i*/) {
    return Below(from[std::exchange(axis, axis + 1 < from.size() ? axis + 1 : 0)]);
  };
  return WithOutputs({ops::kSparseReshape, Inputs(Integers(dtype, {rows, static_cast<int64_t>(from.size())}, next),
                                                  List(DT_INT64, from), List(DT_INT64, to))});
}

Call InvertShuffle(DataType dtype, int64_t count, int64_t reach) {
  Dims values(count);
  for (int64_t first = 0; first < count; first += reach) {
    for (int64_t i = first; i < std::min(count, first + reach); ++i) {
      values[i] = i;
      std::swap(values[i], values[first + Below(i - first + 1)]);
    }
  }
  return WithOutputs({ops::kInvertPermutation, Inputs(List(dtype, values))});
}

Call InvertTransposition(DataType dtype, const Dims& dims) {
  Dims values = {0};
  const Dims strides = DenseStrides(dims);
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const size_t inner = values.size();
    values.resize(inner * dims[axis]);
    for (size_t i = inner; i < values.size(); ++i) values[i] = values[i - inner] + strides[axis];
  }
  return WithOutputs({ops::kInvertPermutation, Inputs(List(dtype, values))});
}

Call LinSpace(DataType dtype, int64_t count) {
  return WithOutputs({ops::kLinSpace, Inputs(Values(dtype, {1}), Values(dtype, {1}), List(DT_INT64, {count}))});
}

Call Scatter(DataType dtype, const std::string& reduction, const Dims& dims, int64_t rows, Index index) {
  const Dims shape = {dims[0], rows, dims[2]};
  const int64_t run = index == Index::kRows ? dims[2] : 1;
  int64_t value = 0, left = 0;
  const auto next = [&](int64_t /*i*/) {
    if (left-- == 0) value = Below(dims[1]), left = run - 1;
    return value;
  };
  Tensor indices = Integers(DT_INT64, index == Index::kExpanded ? Dims{rows} : shape, next);
  if (index == Index::kExpanded) indices = {DT_INT64, shape, std::move(indices.bytes), {0, 1, 0}};
  return WithOutputs({ops::kScatterElements,
                      Inputs(Values(dtype, dims), std::move(indices), Values(dtype, shape)),
                      {{ops::kAxis, 1}, {ops::kReduction, reduction}}});
}

}  // namespace aicpu::ladder
