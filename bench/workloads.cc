#include "workloads.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <random>
#include <stdexcept>

#include "layout.h"
#include "plain_loops.h"
#include "table.h"

namespace aicpu::bench {
namespace {

int64_t Product(Dims::const_iterator begin, Dims::const_iterator end) {
  return std::accumulate(begin, end, int64_t{1}, std::multiplies<>());
}

AxisSizes SplitAt(const Dims& dims, int64_t axis) {
  const auto at = axis < 0 ? dims.end() + axis : dims.begin() + axis;
  return {Product(dims.begin(), at), *at, Product(at + 1, dims.end())};
}

int64_t Below(int64_t limit) {
  static std::mt19937_64 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): runs must be repeatable
  return static_cast<int64_t>(engine() % limit);
}

template <typename T>
constexpr DataType kTypeOf = DT_FLOAT16;
template <>
constexpr DataType kTypeOf<uint8_t> = DT_UINT8;
template <>
constexpr DataType kTypeOf<int32_t> = DT_INT32;
template <>
constexpr DataType kTypeOf<int64_t> = DT_INT64;
template <>
constexpr DataType kTypeOf<float> = DT_FLOAT;
template <>
constexpr DataType kTypeOf<double> = DT_DOUBLE;

using Half = uint16_t;
using Maker = Workload (*)(const TableRow&);

template <typename Value>
Value Choose(const TableRow& row, const std::string& column, const std::map<std::string, Value>& choices) {
  const auto choice = choices.find(row.Text(column));
  if (choice == choices.end()) throw std::runtime_error(row.name + ": C++ has no " + column + " " + row.Text(column));
  return choice->second;
}

template <typename T>
Array RandomArray(const Dims& dims) {
  Array array(kTypeOf<T>, dims);
  std::generate_n(array.as<T>(), array.size,
                  [] { return static_cast<T>(Below(1024) + (sizeof(T) == 2 ? 0x3C00 : 0)); });
  return array;
}

template <typename T>
Array ArrayOf(const std::vector<T>& values) {
  Array array(kTypeOf<T>, {static_cast<int64_t>(values.size())});
  std::copy(values.begin(), values.end(), array.as<T>());
  return array;
}

// make(dims) gives dense values, which are then laid out as the row's column says.
template <typename Make>
Array LaidOut(const TableRow& row, const std::string& column, const Dims& dims, const Make& make) {
  const Layout layout(row.TextOr(column, "dense"));
  return layout.View(make(layout.Stored(dims)), dims);
}

enum Pattern { kUniform, kDistinct, kOnePerWindow, kRowConstant };

template <typename Index>
Array ScatterIndices(const Dims& dims, int64_t axis, int64_t length, Pattern pattern) {
  Array array(kTypeOf<Index>, dims);
  const auto [outer, rows, inner] = SplitAt(dims, axis);
  std::vector<int64_t> deck(pattern == kDistinct ? length : 0);
  std::iota(deck.begin(), deck.end(), 0);
  Index* indices = array.as<Index>();
  for (int64_t lane = 0; lane < outer * inner; ++lane) {
    for (int64_t row = 0, at = lane / inner * rows * inner + lane % inner; row < rows; ++row, at += inner) {
      if (pattern == kDistinct) std::swap(deck[row], deck[row + Below(length - row)]);
      const int64_t window = length / rows;
      indices[at] = static_cast<Index>(pattern == kDistinct       ? deck[row]
                                       : pattern == kOnePerWindow ? row * window + Below(window)
                                                                  : Below(length));
    }
    if (pattern == kRowConstant) lane += inner - 1;
  }
  for (int64_t at = 0; at < array.size && pattern == kRowConstant; at += inner)
    std::fill_n(indices + at, inner, indices[at]);
  return array;
}

template <typename T, typename Index>
Workload ScatterBy(const TableRow& row) {
  const Dims data = row.Integers("shape");
  const Dims indices = row.Integers("index_shape");
  const int64_t axis = row.Integer("axis");
  const std::string reduction = row.Text("reduction");
  const auto pattern = Choose<Pattern>(
      row, "pattern",
      {{"uniform", kUniform}, {"distinct", kDistinct}, {"windows", kOnePerWindow}, {"row-constant", kRowConstant}});
  const AxisSizes sizes = SplitAt(data, axis);
  const int64_t rows = SplitAt(indices, axis).length;
  const auto plain = [=](const Workload& w) {
    T* y = w.outputs[0].as<T>();
    std::copy_n(w.inputs[0].as<T>(), w.outputs[0].size, y);
    const auto run = [&](auto reduce) {
      return PlainScatter(sizes, rows, w.inputs[1].as<Index>(), w.inputs[2].as<T>(), y, reduce);
    };
    if constexpr (std::is_same_v<T, Half>)
      return run([](T a, T b) { return FloatToHalf(HalfToFloat(a) + HalfToFloat(b)); });
    if (reduction == "add") return run([](T a, T b) { return static_cast<T>(a + b); });
    if (reduction == "max") return run([](T a, T b) { return b > a || std::isnan(b) ? b : a; });
    return run([](T /*cell*/, T update) { return update; });
  };
  const auto make_indices = [&](const Dims& dims) { return ScatterIndices<Index>(dims, axis, sizes.length, pattern); };
  const std::vector<Array> inputs = {LaidOut(row, "layout", data, RandomArray<T>),
                                     LaidOut(row, "index_layout", indices, make_indices),
                                     LaidOut(row, "updates_layout", indices, RandomArray<T>)};
  return {ops::kScatterElements,
          inputs,
          {row.TextOr("in_place", "no") == "yes" ? inputs[0] : Array(kTypeOf<T>, data)},
          {{ops::kAxis, axis}, {ops::kReduction, reduction}},
          plain};
}

template <typename T>
Workload Scatter(const TableRow& row) {
  if (row.cells.count("index_dtype") == 0) return ScatterBy<T, int64_t>(row);
  return Choose<Maker>(row, "index_dtype", {{"int32", ScatterBy<T, int32_t>}, {"int64", ScatterBy<T, int64_t>}})(row);
}

// The bits of the float16 values, from 1 to 2, are ordinary bfloat16 values too.
Workload ScatterBfloat16(const TableRow& row) {
  Workload workload = Scatter<Half>(row);
  workload.inputs[0].dtype = workload.inputs[2].dtype = workload.outputs[0].dtype = DT_BFLOAT16;
  workload.plain_loop = nullptr;
  return workload;
}

enum Counts { kEach, kUpTo };

template <typename T>
Workload Repeat(const TableRow& row) {
  const Dims dims = row.Integers("shape");
  const int64_t axis = row.Integer("axis");
  const int64_t count = row.Integer("count");
  const auto kind = Choose<Counts>(row, "pattern", {{"same", kEach}, {"uniform", kUpTo}});
  const AxisSizes sizes = SplitAt(dims, axis);
  std::vector<int64_t> counts(kind == kEach ? 1 : sizes.length, count);
  if (kind == kUpTo) std::generate(counts.begin(), counts.end(), [&] { return Below(count + 1); });
  Dims result = dims;
  result[(axis + dims.size()) % dims.size()] =
      kind == kEach ? count * sizes.length : std::accumulate(counts.begin(), counts.end(), int64_t{0});
  const auto plain = [=](const Workload& w) {
    T* y = w.outputs[0].as<T>();
    return PlainRepeat(sizes, w.inputs[0].as<T>(), w.inputs[1].as<int64_t>(), kind == kEach, y, y + w.outputs[0].size);
  };
  return {ops::kRepeatInterleave,
          {LaidOut(row, "layout", dims, RandomArray<T>), ArrayOf(counts)},
          {Array(kTypeOf<T>, result)},
          {{ops::kAxis, axis}},
          plain};
}

template <typename T>
Workload Reshape(const TableRow& row) {
  const int64_t rows = row.Integer("rows");
  const Dims from = row.Integers("shape");
  const Dims to = row.Integers("new_shape");
  const int64_t size = Product(from.begin(), from.end());
  std::vector<int64_t> flat(rows);
  std::generate(flat.begin(), flat.end(), [&] { return Below(size); });
  if (Choose<bool>(row, "pattern", {{"sorted", true}, {"uniform", false}})) std::sort(flat.begin(), flat.end());
  const Array indices(kTypeOf<T>, {rows, static_cast<int64_t>(from.size())});
  T* coordinate = indices.as<T>() + indices.size;
  for (int64_t i = rows - 1; i >= 0; --i) {
    for (auto dim = from.rbegin(); dim != from.rend(); flat[i] /= *dim++)
      *--coordinate = static_cast<T>(flat[i] % *dim);
  }
  Dims resolved = to;
  std::replace(resolved.begin(), resolved.end(), int64_t{-1}, -size / Product(to.begin(), to.end()));
  const auto plain = [=](const Workload& w) {
    std::copy(resolved.begin(), resolved.end(), w.outputs[1].as<int64_t>());
    return PlainReshape(w.inputs[0].as<T>(), rows, from, resolved, w.outputs[0].as<T>());
  };
  const auto rank = static_cast<int64_t>(to.size());
  return {ops::kSparseReshape,
          {Layout(row.TextOr("layout", "dense")).View(indices, indices.dims), ArrayOf(from), ArrayOf(to)},
          {Array(kTypeOf<T>, {rows, rank}), Array(DT_INT64, {rank})},
          {},
          plain};
}

template <typename T>
Workload Invert(const TableRow& row) {
  const int64_t n = row.Integer("length");
  const auto plain = [n](const Workload& w) { return PlainInvert(w.inputs[0].as<T>(), n, w.outputs[0].as<T>()); };
  return {ops::kInvertPermutation, {ScatterIndices<T>({n}, 0, n, kDistinct)}, {Array(kTypeOf<T>, {n})}, {}, plain};
}

template <typename T>
Workload LinSpace(const TableRow& row) {
  const int64_t num = row.Integer("length");
  const auto start = static_cast<T>(std::stod(row.Text("start")));
  const auto stop = static_cast<T>(std::stod(row.Text("stop")));
  const auto plain = [num](const Workload& w) {
    return PlainLinSpace(*w.inputs[0].as<T>(), *w.inputs[1].as<T>(), num, w.outputs[0].as<T>());
  };
  return {ops::kLinSpace,
          {ArrayOf<T>({start}), ArrayOf<T>({stop}), ArrayOf<int64_t>({num})},
          {Array(kTypeOf<T>, {num})},
          {},
          plain};
}

Workload Make(const TableRow& row) {
  static const std::map<std::string, std::map<std::string, Maker>> makers = {
      {"scatter",
       {{"int64", Scatter<int64_t>},
        {"float16", Scatter<Half>},
        {"bfloat16", ScatterBfloat16},
        {"float32", Scatter<float>}}},
      {"repeat",
       {{"uint8", Repeat<uint8_t>}, {"int64", Repeat<int64_t>}, {"float16", Repeat<Half>}, {"float32", Repeat<float>}}},
      {"reshape", {{"int32", Reshape<int32_t>}, {"int64", Reshape<int64_t>}}},
      {"invert", {{"int32", Invert<int32_t>}, {"int64", Invert<int64_t>}}},
      {"linspace", {{"float32", LinSpace<float>}, {"float64", LinSpace<double>}}},
  };
  return Choose(row, "dtype", makers.at(row.op))(row);
}

// A row's group is its name up to the slash.
std::vector<Row> RowsWhere(bool (*wanted)(const std::string& group)) {
  std::vector<Row> rows;
  for (const TableRow& row : ReadTables()) {
    if (wanted(row.name.substr(0, row.name.find('/')))) rows.push_back({row.name, [row] { return Make(row); }});
  }
  return rows;
}

}  // namespace

Array::Array(DataType type, Dims shape)
    : dtype(type),
      dims(std::move(shape)),
      size(Product(dims.begin(), dims.end())),
      bytes(size * GetSizeByDataType(dtype)) {
  // Huge pages, as NumPy asks for.
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t padded = (bytes / kHugePage + 1) * kHugePage;
  const std::shared_ptr<void> memory(std::aligned_alloc(kHugePage, padded + kHugePage), std::free);
  if (memory == nullptr) throw std::bad_alloc();
  madvise(memory.get(), padded + kHugePage, MADV_HUGEPAGE);
  // As from malloc: arrays that all start on a page would fight over the same cache sets.
  data = std::shared_ptr<void>(memory, static_cast<char*>(memory.get()) + 16 * Below(4096));
  std::memset(data.get(), 0, bytes);
}

int64_t Workload::Bytes() const {
  const auto add = [](int64_t sum, const Array& array) { return sum + array.bytes; };
  return std::accumulate(outputs.begin(), outputs.end(), std::accumulate(inputs.begin(), inputs.end(), int64_t{0}, add),
                         add);
}

uint32_t Workload::Run(Executor* executor) const {
  std::vector<InputTensor> read;
  std::vector<OutputTensor> written;
  for (const Array& array : inputs) read.emplace_back(array.dtype, array.data.get(), array.dims, array.strides);
  for (const Array& array : outputs) written.emplace_back(array.dtype, array.data.get(), array.dims, array.strides);
  return RunOp(op, read, written, attrs, executor);
}

std::unique_ptr<CpuKernelContext> Workload::Prepare() const {
  const auto node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder builder(node.get(), "node", op);
  for (const Array& array : inputs) builder.Input({"", array.dtype, array.dims, array.data.get()});
  for (const Array& array : outputs) builder.Output({"", array.dtype, array.dims, array.data.get()});
  for (const Attribute& attr : attrs) {
    if (const auto* number = std::get_if<int64_t>(&attr.value)) builder.Attr(attr.name, *number);
    if (const auto* text = std::get_if<std::string>(&attr.value)) builder.Attr(attr.name, *text);
  }
  auto ctx = std::make_unique<CpuKernelContext>(HOST);
  ctx->Init(node.get());
  return ctx;
}

std::vector<Row> LargeRows() {
  return RowsWhere([](const std::string& group) { return group != "tiny" && group != "views"; });
}

std::vector<Row> ViewRows() {
  return RowsWhere([](const std::string& group) { return group == "views"; });
}

std::vector<Row> TinyRows() {
  return RowsWhere([](const std::string& group) { return group == "tiny"; });
}

}  // namespace aicpu::bench
