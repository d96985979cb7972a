#include "support/reference.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace aicpu::test {
namespace {

__extension__ using Int128 = __int128;
using Result = std::optional<std::vector<Value>>;

Int128 Exact(const Value& value, int64_t i) {
  return value.dtype == DT_UINT64 ? Int128{value.Get<uint64_t>(i)} : Int128{value.Int(i)};
}

// Volatile, so that no compiler fuses the product into a sum.
template <typename T>
T Times(T a, T b) {
  const volatile T product = a * b;
  return product;
}

using Combine = std::function<void(int64_t cell, int64_t update)>;

// `kind` is the reduction's second letter: 'd' (add), 'u' (mul), 'i' (min) or 'a' (max).
template <typename T>
Combine CombineReals(Value& y, const Value& updates, char kind) {
  if (y.RealCount() == y.size()) {
    return [&, kind](int64_t cell, int64_t update) {
      const auto a = static_cast<T>(y.Real(cell));
      const auto b = static_cast<T>(updates.Real(update));
      if (kind == 'd') return y.SetReal(cell, a + b);
      if (kind == 'u') return y.SetReal(cell, a * b);
      if (std::isnan(b) || (kind == 'i' ? b < a : b > a)) y.SetReal(cell, b);
    };
  }
  return [&, kind](int64_t cell, int64_t update) {
    const T a = y.Get<T>(2 * cell), b = y.Get<T>(2 * cell + 1);
    const T c = updates.Get<T>(2 * update), d = updates.Get<T>(2 * update + 1);
    y.Set<T>(2 * cell, kind == 'd' ? a + c : Times(a, c) - Times(b, d));
    y.Set<T>(2 * cell + 1, kind == 'd' ? b + d : Times(a, d) + Times(b, c));
  };
}

Combine CombineFor(Value& y, const Value& updates, const std::string& reduction) {
  const char kind = reduction[1];
  if (reduction == "none") {
    return [&, width = y.width()](int64_t cell, int64_t update) {
      std::memcpy(&y.bytes[cell * width], &updates.bytes[update * width], width);
    };
  }
  if (y.dtype == DT_BOOL) {
    return [&, kind](int64_t cell, int64_t update) {
      const bool a = y.bytes[cell] != 0, b = updates.bytes[update] != 0;
      y.bytes[cell] = (kind == 'd' || kind == 'a' ? a || b : a && b) ? 1 : 0;
    };
  }
  if (y.dtype == DT_DOUBLE || y.dtype == DT_COMPLEX128) return CombineReals<double>(y, updates, kind);
  if (!IsOneOf(y.dtype, kIntegerTypes)) return CombineReals<float>(y, updates, kind);
  return [&, kind](int64_t cell, int64_t update) {
    const Int128 a = Exact(y, cell), b = Exact(updates, update);
    const Int128 product = static_cast<uint64_t>(a) * static_cast<uint64_t>(b);
    y.SetInt(cell, static_cast<int64_t>(kind == 'd'   ? a + b
                                        : kind == 'u' ? product
                                        : kind == 'i' ? std::min(a, b)
                                                      : std::max(a, b)));
  };
}

Value Converted(const Value& value, DataType dtype) {
  Value converted(dtype, value.dims);
  for (int64_t i = 0, size = value.size(); i < size; ++i) converted.SetReal(i, value.Real(i));
  return converted;
}

// Where a reduction that forgets a cell's old value starts.
void SetIdentity(Value& y, int64_t cell, const std::string& reduction) {
  std::fill_n(&y.bytes[cell * y.width()], y.width(), 0);
  const bool real = y.RealCount() > 0;
  if (reduction == "mul") return real ? y.SetReal(cell * (y.RealCount() / y.size()), 1) : y.SetInt(cell, 1);
  if (reduction != "min" && reduction != "max") return;
  const bool greatest = reduction == "min";
  if (real) return y.SetReal(cell, greatest ? INFINITY : -INFINITY);
  if (y.dtype == DT_BOOL) return y.SetInt(cell, greatest ? 1 : 0);
  const uint64_t least =
      IsOneOf(y.dtype, {DT_INT8, DT_INT16, DT_INT32, DT_INT64}) ? uint64_t{1} << (8 * y.width() - 1) : 0;
  y.SetInt(cell, static_cast<int64_t>(greatest ? least - 1 : least));
}

// A mean's sums are exact for integers, and float64 otherwise.
class Means {
 public:
  Means(const Value& data, bool include_self) : integers_(IsOneOf(data.dtype, kIntegerTypes)), sums_(data.size()) {
    for (int64_t cell = 0; include_self && cell < data.size(); ++cell) {
      sums_[cell] = {integers_ ? Exact(data, cell) : 0, integers_ ? 0 : data.Real(cell), 1, false};
    }
  }

  void Add(int64_t cell, const Value& updates, int64_t update) {
    Sum& sum = sums_[cell];
    if (integers_) {
      sum.exact += Exact(updates, update);
    } else {
      sum.real += updates.Real(update);
    }
    ++sum.terms;
    sum.updated = true;
  }

  void WriteTo(Value& y) const {
    for (int64_t cell = 0; cell < y.size(); ++cell) {
      const auto [exact, real, terms, updated] = sums_[cell];
      if (updated && integers_) y.SetInt(cell, static_cast<int64_t>((exact - (exact % terms + terms) % terms) / terms));
      if (updated && !integers_) y.SetReal(cell, real / static_cast<double>(terms));
    }
  }

 private:
  struct Sum {
    Int128 exact;
    double real;
    int64_t terms;
    bool updated;
  };

  bool integers_;
  std::vector<Sum> sums_;
};

Result ScatterElements(const Case& call) {
  const Value &data = call.inputs[0], &indices = call.inputs[1], &updates = call.inputs[2];
  const std::string reduction = call.reduction.value_or("none");
  if (!IsOneOf(data.dtype, TypesFor(reduction)) || updates.dtype != data.dtype ||
      !IsOneOf(indices.dtype, kIntegerTypes))
    return {};
  const auto dims_of = [](const Value& value) { return value.dims.empty() ? Dims{1} : value.dims; };
  const Dims data_dims = dims_of(data), index_dims = dims_of(indices), update_dims = dims_of(updates);
  const auto rank = static_cast<int64_t>(data_dims.size());
  if (call.axis.value_or(0) < -rank || call.axis.value_or(0) >= rank) return {};
  if (indices.size() == 0) return {{data}};
  if (index_dims.size() != data_dims.size() || update_dims.size() != data_dims.size()) return {};
  const int64_t axis = (call.axis.value_or(0) + rank) % rank;
  for (int64_t d = 0; d < rank; ++d) {
    if (index_dims[d] > update_dims[d] || (d != axis && index_dims[d] > data_dims[d])) return {};
  }

  const bool mean = reduction == "mean", include_self = call.include_self.value_or(true);
  const bool widen = data.width() == 2 && data.RealCount() > 0 && (reduction == "add" || reduction == "mul");
  Value y = widen ? Converted(data, DT_FLOAT) : data;
  std::optional<Means> means;
  if (mean) means.emplace(data, include_self);
  const Combine combine = mean ? [&](int64_t cell, int64_t update) { means->Add(cell, updates, update); }
                               : CombineFor(y, updates, reduction);
  std::vector<int32_t> counts(!mean && !include_self ? data.size() : 0);
  Dims at(rank, 0);
  for (int64_t i = 0, size = indices.size(); i < size; ++i) {
    const int64_t length = data_dims[axis];
    if (const Int128 index = Exact(indices, i); index < -length || index >= length) return {};
    int64_t cell = 0, update = 0;
    for (int64_t d = 0; d < rank; ++d) {
      cell = cell * data_dims[d] + (d == axis ? (indices.Int(i) + length) % length : at[d]);
      update = update * update_dims[d] + at[d];
    }
    if (!counts.empty() && counts[cell]++ == 0) SetIdentity(y, cell, reduction);
    combine(cell, update);
    for (int64_t d = rank - 1; d >= 0 && ++at[d] == index_dims[d]; --d) at[d] = 0;
  }
  if (mean) means->WriteTo(y);
  return {{widen ? Converted(y, data.dtype) : y}};
}

// Stops growing once it is past int64.
Int128 CappedProduct(const Dims& dims) {
  Int128 product = 1;
  for (int64_t dim : dims) product = std::min(product * dim, Int128{INT64_MAX} + 1);
  return product;
}

bool SetIfItFits(Value& value, int64_t i, int64_t element) {
  value.SetInt(i, element);
  return value.Int(i) == element;
}

Result SparseReshape(const Case& call) {
  const Value &indices = call.inputs[0], &shape = call.inputs[1], &new_shape = call.inputs[2];
  for (const Value* input : {&indices, &shape, &new_shape}) {
    if (!IsOneOf(input->dtype, kIndexTypes) || input->dims.size() != (input == &indices ? 2 : 1)) return {};
  }
  const int64_t r = shape.size(), s = new_shape.size();
  if (indices.dims[1] != r) return {};
  Dims from, to;
  for (int64_t d = 0; d < r; ++d) from.push_back(shape.Int(d));
  for (int64_t d = 0; d < s; ++d) to.push_back(new_shape.Int(d));
  const auto open = std::find(to.begin(), to.end(), -1);
  if (open != to.end()) *open = 1;
  const auto negative = [](int64_t dim) { return dim < 0; };
  if (std::any_of(from.begin(), from.end(), negative) || std::any_of(to.begin(), to.end(), negative)) return {};
  if (open != to.end()) {
    if (CappedProduct(to) == 0) return {};
    *open = static_cast<int64_t>(std::min<Int128>(CappedProduct(from) / CappedProduct(to), INT64_MAX));
  }
  if (CappedProduct(from) > INT64_MAX || CappedProduct(from) != CappedProduct(to)) return {};

  Value y_indices(indices.dtype, {indices.dims[0], s}), y_shape(shape.dtype, {s});
  for (int64_t d = 0; d < s; ++d) {
    if (!SetIfItFits(y_shape, d, to[d])) return {};
  }
  for (int64_t row = 0; row < indices.dims[0] && r + s > 0; ++row) {
    uint64_t flat = 0;
    for (int64_t d = 0; d < r; ++d) {
      const int64_t coordinate = indices.Int(row * r + d);
      if (coordinate < 0 || coordinate >= from[d]) return {};
      flat = flat * from[d] + coordinate;
    }
    for (int64_t d = s - 1; d >= 0; flat /= to[d--]) {
      if (!SetIfItFits(y_indices, row * s + d, static_cast<int64_t>(flat % to[d]))) return {};
    }
  }
  return {{y_indices, y_shape}};
}

Result InvertPermutation(const Case& call) {
  const Value& x = call.inputs[0];
  if (!IsOneOf(x.dtype, kIndexTypes) || x.dims.size() != 1) return {};
  Value y(x.dtype, x.dims);
  std::vector<bool> seen(x.dims[0]);
  for (int64_t i = 0; i < x.dims[0]; ++i) {
    const int64_t value = x.Int(i);
    if (value < 0 || value >= x.dims[0] || seen[value]) return {};
    seen[value] = true;
    y.SetInt(value, i);
  }
  return {{y}};
}

Result RepeatInterleave(const Case& call) {
  const Value &x = call.inputs[0], &repeats = call.inputs[1];
  if (!IsOneOf(x.dtype, kMovableTypes) || !IsOneOf(repeats.dtype, kIndexTypes) || repeats.dims.size() > 1) return {};
  const bool flatten = call.axis.value_or(1000) == 1000;
  Dims dims = flatten ? Dims{x.size()} : x.dims;
  const auto rank = static_cast<int64_t>(dims.size());
  if (!flatten && (*call.axis < -rank || *call.axis >= rank)) return {};
  const int64_t axis = flatten ? 0 : (*call.axis + rank) % rank;
  const int64_t length = dims[axis], counts = repeats.size();
  if (counts != 1 && counts != length) return {};
  Int128 total = 0;
  for (int64_t i = 0; i < counts; ++i) {
    if (repeats.Int(i) < 0) return {};
    total += Int128{repeats.Int(i)} * (counts == 1 ? length : 1);
  }
  if (total > INT64_MAX) return {};
  dims[axis] = static_cast<int64_t>(total);

  Value y(x.dtype, dims);
  const int64_t slice_bytes = Product(Dims(dims.begin() + axis + 1, dims.end())) * x.width();
  for (size_t slice = 0, written = 0; written < y.bytes.size(); ++slice) {
    for (int64_t copies = repeats.Int(static_cast<int64_t>(slice % counts)); copies > 0; --copies) {
      std::memcpy(&y.bytes[written], &x.bytes[slice * slice_bytes], slice_bytes);
      written += slice_bytes;
    }
  }
  return {{y}};
}

template <typename T>
void FloatRamp(T start, T stop, Value& output) {
  const int64_t intervals = output.size() - 1;
  // The contract bounds the careful path's error; the exact scaling here also pins its bits across platforms.
  int scale = 0;
  if (std::isfinite(start) && std::isfinite(stop) && start != stop) {
    if (std::isinf(stop - start)) scale = -1;
    if (std::abs((stop - start) / static_cast<T>(intervals)) < std::numeric_limits<T>::min()) scale = 90;
  }
  const T first = std::ldexp(start, scale);
  const T step = start == stop ? 0 : (std::ldexp(stop, scale) - first) / static_cast<T>(intervals);
  for (int64_t i = 1; i < intervals; ++i) {
    const T value = std::ldexp(first + Times(step, static_cast<T>(i)), -scale);
    output.SetReal(i, (start < stop ? value > stop : value < stop) ? stop : value);
  }
}

Result LinSpace(const Case& call) {
  const Value &start = call.inputs[0], &stop = call.inputs[1], &num = call.inputs[2];
  for (const Value* input : {&start, &stop, &num}) {
    if (input->dims.size() > 1 || input->size() != 1) return {};
  }
  const bool integers = IsOneOf(start.dtype, kIntegerTypes);
  if ((!integers && !IsOneOf(start.dtype, kFloatTypes)) || stop.dtype != start.dtype) return {};
  if (!IsOneOf(num.dtype, kIndexTypes) || num.Int(0) < 1) return {};

  Value output(start.dtype, {num.Int(0)});
  const int64_t intervals = num.Int(0) - 1;
  if (integers) {
    for (int64_t i = 1; i < intervals; ++i) {
      output.SetInt(i, static_cast<int64_t>((Exact(start, 0) * (intervals - i) + Exact(stop, 0) * i) / intervals));
    }
  } else if (start.dtype == DT_DOUBLE) {
    FloatRamp(start.Real(0), stop.Real(0), output);
  } else {
    FloatRamp(static_cast<float>(start.Real(0)), static_cast<float>(stop.Real(0)), output);
  }
  std::copy(stop.bytes.begin(), stop.bytes.end(), output.bytes.end() - stop.width());
  std::copy(start.bytes.begin(), start.bytes.end(), output.bytes.begin());
  return {{output}};
}

}  // namespace

int InputCountOf(const std::string& op) { return op == "InvertPermutation" ? 1 : op == "RepeatInterleave" ? 2 : 3; }

std::vector<DataType> TypesFor(const std::string& reduction) {
  if (reduction == "none") return kMovableTypes;
  std::vector<DataType> dtypes = kIntegerTypes;
  dtypes.insert(dtypes.end(), {DT_FLOAT16, DT_BFLOAT16, DT_FLOAT, DT_DOUBLE});
  if (reduction == "mean") return dtypes;
  dtypes.push_back(DT_BOOL);
  if (reduction == "min" || reduction == "max") return dtypes;
  dtypes.insert(dtypes.end(), {DT_COMPLEX64, DT_COMPLEX128});
  return reduction == "add" || reduction == "mul" ? dtypes : std::vector<DataType>();
}

std::optional<std::vector<Value>> Reference(const Case& call) {
  if (static_cast<int>(call.inputs.size()) < InputCountOf(call.op)) return {};
  if (call.op == "ScatterElements") return ScatterElements(call);
  if (call.op == "SparseReshape") return SparseReshape(call);
  if (call.op == "InvertPermutation") return InvertPermutation(call);
  return call.op == "RepeatInterleave" ? RepeatInterleave(call) : LinSpace(call);
}

}  // namespace aicpu::test
