#include "aten_calls.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

namespace aicpu::torch {
namespace {

template <typename T>
bool IsOneOf(T value, std::initializer_list<T> choices) {
  return std::find(choices.begin(), choices.end(), value) != choices.end();
}

bool IsComplex(DataType dtype) { return dtype == DT_COMPLEX64 || dtype == DT_COMPLEX128; }

// Null if the call has no such keyword.
nb::handle Keyword(const AtenCall& call, const char* name) {
  return call.keywords ? PyDict_GetItemString(call.keywords.ptr(), name) : nullptr;
}

// A tensor that is not empty, and has a dtype that all of these ops take in PyTorch.
std::optional<View> ReadValues(nb::handle object) {
  std::optional<View> tensor = TryViewOf(object);
  if (!tensor || tensor->Count() == 0) return {};
  const bool common = IsOneOf(tensor->dtype, {DT_FLOAT, DT_INT64, DT_DOUBLE, DT_BFLOAT16, DT_FLOAT16, DT_INT32, DT_BOOL,
                                              DT_INT16, DT_INT8, DT_UINT8, DT_COMPLEX64, DT_COMPLEX128});
  return common ? tensor : std::nullopt;
}

std::optional<View> ReadIndex(nb::handle object) {
  std::optional<View> index = TryViewOf(object);
  return index && index->Count() != 0 && IsOneOf(index->dtype, {DT_INT64, DT_INT32}) ? index : std::nullopt;
}

// A 1-D index. A single one counts as such.
std::optional<View> ReadIndexVector(nb::handle object) {
  std::optional<View> index = ReadIndex(object);
  return index && index->rank <= 1 && MergeDims(*index, 0, index->rank) ? index : std::nullopt;
}

// With some expanded indices of int32, PyTorch's scatter and gather take a path that refuses them.
bool IsExpandedInt32(const View& index) {
  const auto* end = index.strides.begin() + index.rank;
  return index.dtype == DT_INT32 && std::find(index.strides.begin(), end, 0) != end;
}

// Starts a scatter from `self` and `dim`, the first two arguments of most ops. Rank 0 counts as shape [1].
std::optional<Scatter> ReadSelfAndDim(const AtenCall& call) {
  const std::optional<View> self = ReadValues(call.args[0]);
  if (!self) return {};
  Scatter scatter;
  scatter.data = *self;
  if (self->rank == 0) MergeDims(scatter.data, 0, 0);
  const int rank = scatter.data.rank;
  const auto dim = nb::cast<int64_t>(call.args[1]);
  if (dim < -rank || dim >= rank) return {};
  scatter.axis = static_cast<int>(dim < 0 ? dim + rank : dim);
  return scatter;
}

// Lays a 1-D index along the axis, and expands it over whole slices of the data.
void SetSliceIndex(Scatter& scatter, const View& index) {
  scatter.indices = index;
  scatter.indices.rank = scatter.data.rank;
  scatter.indices.dims = scatter.data.dims;
  scatter.indices.dims[scatter.axis] = index.dims[0];
  scatter.indices.strides = {};
  scatter.indices.strides[scatter.axis] = index.strides[0];
}

// A scatter refuses such a number, but `fill_` does not.
bool IsTooLargeForHalf(nb::handle number, DataType dtype) {
  constexpr double kLargestFloat16 = 0x1.ffcp15;
  constexpr double kLargestBfloat16 = 0x1.fep127;
  const double size = std::abs(nb::cast<double>(number));
  if (std::isinf(size)) return false;
  return (dtype == DT_FLOAT16 && size > kLargestFloat16) || (dtype == DT_BFLOAT16 && size > kLargestBfloat16);
}

// Makes every update the real number `value`, as PyTorch converts it. False if PyTorch refuses it.
bool SetNumber(Scatter& scatter, nb::handle self, nb::handle value) {
  const bool is_real = PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr());
  if (!is_real || IsTooLargeForHalf(value, scatter.data.dtype)) return false;
  scatter.owner = NewEmpty(self, View());
  if (!scatter.owner) return false;
  try {
    scatter.owner.attr("fill_")(value);
  } catch (const nb::python_error&) {
    return false;
  }
  scatter.updates = ViewOf(scatter.owner);
  return Broadcast(scatter.updates, scatter.indices);
}

// Sets the reduction from PyTorch's name for it. False if PyTorch lacks it for the dtype, or rounds it differently.
bool SetReduction(Scatter& scatter, std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"sum", "add"}, {"prod", "mul"}, {"mean", "mean"}, {"amax", "max"}, {"amin", "min"}};
  if (IsComplex(scatter.data.dtype) && name != "sum") return false;
  for (const auto& [theirs, ours] : kNames) {
    if (name != theirs) continue;
    scatter.reduction = ours;
    return true;
  }
  return false;
}

// (self, dim, index, src), where `src` may be a number. The library's rules for the shapes are PyTorch's.
std::optional<Scatter> ReadElementwise(const AtenCall& call) {
  const std::optional<View> index = ReadIndex(call.args[2]);
  if (!index || index->Count() < call.min_elements || IsExpandedInt32(*index)) return {};
  std::optional<Scatter> scatter = ReadSelfAndDim(call);
  if (!scatter) return {};
  scatter->indices = *index;
  if (const std::optional<View> src = TryViewOf(call.args[3])) {
    scatter->updates = *src;
  } else if (!SetNumber(*scatter, call.args[0], call.args[3])) {
    return {};
  }
  return scatter;
}

// (self, dim, index, source), where `source` has a whole slice for each index.
std::optional<Scatter> ReadSlices(const AtenCall& call) {
  const std::optional<View> source = ReadValues(call.args[3]);
  if (!source || source->Count() < call.min_elements) return {};
  std::optional<Scatter> scatter = ReadSelfAndDim(call);
  const std::optional<View> index = ReadIndexVector(call.args[2]);
  if (!scatter || !index || source->rank != ViewOf(call.args[0]).rank) return {};
  SetSliceIndex(*scatter, *index);
  scatter->updates = *source;
  if (source->rank == 0) MergeDims(scatter->updates, 0, 0);
  const auto& dims = scatter->indices.dims;
  if (!std::equal(dims.begin(), dims.begin() + scatter->data.rank, scatter->updates.dims.begin())) return {};
  return scatter;
}

std::optional<Scatter> ReadScatter(const AtenCall& call) {
  std::optional<Scatter> scatter = ReadElementwise(call);
  const nb::handle reduce = Keyword(call, "reduce");
  if (!scatter || !reduce) return scatter;
  const std::string_view name = nb::cast<const char*>(reduce);
  if (name != "add" && name != "multiply") return {};
  // PyTorch reduces halves by a number that it has not rounded to their dtype.
  if (scatter->owner && IsOneOf(scatter->data.dtype, {DT_FLOAT16, DT_BFLOAT16})) return {};
  return SetReduction(*scatter, name == "add" ? "sum" : "prod") ? scatter : std::nullopt;
}

std::optional<Scatter> ReadScatterAdd(const AtenCall& call) {
  std::optional<Scatter> scatter = ReadElementwise(call);
  if (scatter) scatter->reduction = "add";
  return scatter;
}

std::optional<Scatter> ReadScatterReduce(const AtenCall& call) {
  std::optional<Scatter> scatter = ReadElementwise(call);
  if (!scatter || !SetReduction(*scatter, nb::cast<const char*>(call.args[4]))) return {};
  scatter->include_self = !Keyword(call, "include_self").is(Py_False);
  return scatter;
}

// Multiplies the updates by an `alpha` of 1 or -1. False for any other, as PyTorch may not round its products.
bool ApplyAlpha(Scatter& scatter, nb::handle source, nb::handle alpha) {
  const bool is_float = IsOneOf(scatter.data.dtype, {DT_FLOAT, DT_DOUBLE, DT_FLOAT16, DT_BFLOAT16});
  if (!PyLong_CheckExact(alpha.ptr()) && !(is_float && PyFloat_CheckExact(alpha.ptr()))) return false;
  const auto factor = nb::cast<double>(alpha);
  if (factor != -1) return factor == 1;
  if (scatter.updates.dtype == DT_BOOL || !IsPlainTensor(source)) return false;
  scatter.owner = source.attr("neg")();
  scatter.updates = ViewOf(scatter.owner);
  return true;
}

std::optional<Scatter> ReadIndexAdd(const AtenCall& call) {
  std::optional<Scatter> scatter = ReadSlices(call);
  // PyTorch multiplies by `alpha` even if it is 1, which can change a complex number's zeros and infinities.
  if (!scatter || IsComplex(scatter->data.dtype)) return {};
  scatter->reduction = "add";
  const nb::handle alpha = Keyword(call, "alpha");
  return !alpha || ApplyAlpha(*scatter, call.args[3], alpha) ? scatter : std::nullopt;
}

std::optional<Scatter> ReadIndexReduce(const AtenCall& call) {
  std::optional<Scatter> scatter = ReadSlices(call);
  const std::string_view name = nb::cast<const char*>(call.args[4]);
  if (!scatter || scatter->data.dtype == DT_BOOL || name == "sum" || !SetReduction(*scatter, name)) return {};
  scatter->include_self = !Keyword(call, "include_self").is(Py_False);
  return scatter;
}

// The position of the only tensor in a list of indices, where None stands for a whole dim.
std::optional<int> OnlyIndexedDim(const nb::list& indices) {
  std::optional<int> found;
  for (int d = 0; d < static_cast<int>(indices.size()); ++d) {
    if (indices[d].is_none()) continue;
    if (found) return {};
    found = d;
  }
  return found;
}

// The dims of self[:, ..., :, index], where the index takes the place of dim `axis`.
std::optional<View> IndexedShape(const View& self, int axis, const View& index) {
  View shape;
  shape.rank = self.rank - 1 + index.rank;
  if (shape.rank > View::kMaxRank) return {};
  auto* next = std::copy_n(self.dims.begin(), axis, shape.dims.begin());
  next = std::copy_n(index.dims.begin(), index.rank, next);
  std::copy(self.dims.begin() + axis + 1, self.dims.begin() + self.rank, next);
  return shape;
}

// (self, indices, values, accumulate, unsafe)
std::optional<Scatter> ReadIndexPut(const AtenCall& call) {
  const auto indices = nb::cast<nb::list>(call.args[1]);
  const std::optional<int> axis = OnlyIndexedDim(indices);
  if (!axis) return {};
  std::optional<View> index = ReadIndex(indices[*axis]);
  const std::optional<View> self = ReadValues(call.args[0]);
  std::optional<View> values = TryViewOf(call.args[2]);
  if (!index || !self || !values || static_cast<int>(indices.size()) > self->rank) return {};
  const std::optional<View> shape = IndexedShape(*self, *axis, *index);
  if (!shape || shape->Count() < call.min_elements || !Broadcast(*values, *shape)) return {};
  if (!MergeDims(*values, *axis, index->rank) || !MergeDims(*index, 0, index->rank)) return {};

  Scatter scatter;
  scatter.data = *self;
  scatter.axis = *axis;
  SetSliceIndex(scatter, *index);
  scatter.updates = *values;
  if (call.args.size() > 3 && call.args[3].is(Py_True)) scatter.reduction = "add";
  scatter.negative_indices = true;
  return scatter;
}

// A tensor whose rows are dense.
std::optional<View> ReadTable(nb::handle object) {
  std::optional<View> table = ReadValues(object);
  return table && table->rank > 0 && IsDenseFrom(*table, 1) ? table : std::nullopt;
}

bool IsFirstDim(nb::handle dim, const View& tensor) {
  return IsOneOf<int64_t>(nb::cast<int64_t>(dim), {0, -tensor.rank});
}

// (self, dim, index)
std::optional<Gather> ReadIndexSelect(const AtenCall& call) {
  const std::optional<View> table = ReadTable(call.args[0]);
  const std::optional<View> index = ReadIndexVector(call.args[2]);
  if (!table || !index || !IsFirstDim(call.args[1], *table)) return {};
  return Gather{{*table, *index, /*negative_indices=*/false}, *IndexedShape(*table, 0, *index)};
}

// (self, indices)
std::optional<Gather> ReadIndexing(const AtenCall& call) {
  const auto indices = nb::cast<nb::list>(call.args[1]);
  if (indices.size() != 1) return {};
  std::optional<View> index = ReadIndex(indices[0]);
  // PyTorch's result has its dims in the order in which those of the index lie in memory.
  if (!index || (index->rank > 1 && !IsDenseFrom(*index, 0))) return {};
  const std::optional<View> table = ReadTable(call.args[0]);
  const std::optional<View> shape = table ? IndexedShape(*table, 0, *index) : std::nullopt;
  if (!shape || !MergeDims(*index, 0, index->rank)) return {};
  return Gather{{*table, *index, /*negative_indices=*/true}, *shape};
}

// (self, dim, index), where the index is expanded over whole rows.
std::optional<Gather> ReadGather(const AtenCall& call) {
  const std::optional<View> table = ReadTable(call.args[0]);
  std::optional<View> index = ReadIndex(call.args[2]);
  if (!table || !index || IsExpandedInt32(*index)) return {};
  if (!IsFirstDim(call.args[1], *table) || index->rank != table->rank) return {};
  for (int d = 1; d < index->rank; ++d) {
    if (index->dims[d] != table->dims[d] || (index->dims[d] > 1 && index->strides[d] != 0)) return {};
  }
  const View shape = *index;
  index->rank = 1;
  return Gather{{*table, *index, /*negative_indices=*/false}, shape};
}

}  // namespace

ScatterReader FindScatterReader(std::string_view op) {
  if (op == "scatter") return ReadScatter;
  if (op == "scatter_add") return ReadScatterAdd;
  if (op == "scatter_reduce") return ReadScatterReduce;
  if (op == "index_add") return ReadIndexAdd;
  if (op == "index_reduce") return ReadIndexReduce;
  if (op == "index_put") return ReadIndexPut;
  return nullptr;
}

GatherReader FindGatherReader(std::string_view op) {
  if (op == "index_select") return ReadIndexSelect;
  if (op == "index") return ReadIndexing;
  if (op == "gather") return ReadGather;
  return nullptr;
}

}  // namespace aicpu::torch
