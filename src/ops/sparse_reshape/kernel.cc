// SparseReshape(indices [nnz, r], shape [r], new_shape [s]) -> y_indices [nnz, s], y_shape [s]
#include <algorithm>
#include <optional>

#include "aicpu/ops.h"
#include "ops/output_plan.h"
#include "ops/planning.h"
#include "ops/sparse_reshape/rows.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

enum Input { kIndices, kShape, kNewShape };
enum Output { kNewIndices, kResolvedShape };

constexpr int64_t kCoordinatesPerThread = 32 * kKiB;  // read or written; each takes a cycle or two

void Check(Call& call) {
  const Operand& indices = call.input(kIndices);
  const Operand& shape = call.input(kShape);
  const Operand& new_shape = call.input(kNewShape);
  for (Input input : {kIndices, kShape, kNewShape}) {
    call.input(input).RequireRank(input == kIndices ? 2 : 1);
  }
  if (!MayEqual(indices.Dim(1), shape.Dim(0))) {
    Refuse({"indices has shape ", indices.dims, ", but must have ", shape.Dim(0),
            " columns, one for each entry of shape"});
  }
  call.SetOutputShape(kNewIndices, Shape{indices.Dim(0), new_shape.Dim(0)}.dims());
  call.SetOutputShape(kResolvedShape, Shape{new_shape.Dim(0)}.dims());
}

// The dims that a tensor lists.
struct ListedDims {
  int64_t product = 1;   // of all but the open one; -1 if it overflows
  int64_t open_at = -1;  // where the -1 is
};

ListedDims ReadDims(const Operand& list, bool may_be_open) {
  ListedDims dims;
  for (int64_t i = 0; i < list.elements; ++i) {
    const int64_t dim = list.IndexAt(i);
    if (dim >= 0) {
      dims.product = SizeProduct(dims.product, dim);
    } else if (dim != -1 || !may_be_open) {
      Refuse({list.DescribeAt(i), ", but a dim must be at least 0", may_be_open ? ", or -1 to infer it" : ""});
    } else if (dims.open_at >= 0) {
      Refuse({list.DescribeAt(i), ", but ", list.DescribeAt(dims.open_at), " too, and only one dim can be inferred"});
    } else {
      dims.open_at = i;
    }
  }
  return dims;
}

std::vector<int64_t> ValuesOf(const Operand& list) {
  std::vector<int64_t> values(list.elements);
  for (int64_t i = 0; i < list.elements; ++i) values[i] = list.IndexAt(i);
  return values;
}

// Writes y_shape, and returns the dense size.
int64_t ResolveShape(const Operand& shape, const Operand& new_shape, const Operand& resolved) {
  const int64_t size = ReadDims(shape, false).product;
  if (size < 0) Refuse({"shape = ", Dims(ValuesOf(shape)), " has a dense size that overflows int64"});
  const auto [product, open_at] = ReadDims(new_shape, true);
  const auto refuse = [&](std::initializer_list<Part> why) {
    Refuse({"new_shape = ", Dims(ValuesOf(new_shape)), Text(why)});
  };
  if (open_at >= 0 && product == 0) refuse({" has a -1 beside a 0, so the -1 cannot be inferred"});
  if (product < 0 && (open_at < 0 || size != 0)) refuse({" has a dense size that overflows int64"});
  if (open_at < 0 && product != size) refuse({" has a dense size of ", product, ", but that of shape is ", size});
  if (open_at >= 0 && size % product != 0)
    refuse({" cannot be inferred: ", product, " does not divide ", size, ", the dense size of shape"});

  for (int64_t i = 0; i < new_shape.elements; ++i) {
    const int64_t dim = i == open_at ? size / product : new_shape.IndexAt(i);
    if (resolved.dtype == DT_INT64) {
      resolved.as<int64_t>()[i] = dim;
    } else if (dim <= INT32_MAX) {
      resolved.as<int32_t>()[i] = static_cast<int32_t>(dim);
    } else {
      Refuse({"y_shape[", i, "] = ", dim, " does not fit in int32, the dtype of shape"});
    }
  }
  return size;
}

[[noreturn]] void RefuseFirstBadRow(const Call& call) {
  const Operand& indices = call.input(kIndices);
  const Operand& from = call.input(kShape);
  const Operand& to = call.output(kResolvedShape);
  for (int64_t row = 0; row < indices.dims[0]; ++row) {
    uint64_t position = 0;
    uint64_t size = 1;
    for (int64_t axis = 0; axis < from.elements; ++axis) {
      const int64_t at = row * from.elements + axis;
      const int64_t dim = from.IndexAt(axis);
      if (indices.IndexAt(at) < 0 || indices.IndexAt(at) >= dim) {
        Refuse({indices.DescribeAt(at), " is outside [0, ", dim, "), the range of shape[", axis, "]"});
      }
      position = position * dim + indices.IndexAt(at);
      size *= dim;
    }
    for (int64_t axis = 0; axis < to.elements && indices.dtype == DT_INT32; ++axis) {
      size /= to.IndexAt(axis);
      if (position / size > INT32_MAX) {
        Refuse(
            {"y_indices[", row, ", ", axis, "] = ", position / size, " does not fit in int32, the dtype of indices"});
      }
      position %= size;
    }
  }
  Refuse({"indices changed during the call"});
}

template <typename T>
void ConvertAll(const Call& call, const Reshape& reshape, int64_t size) {
  const Operand& in = call.input(kIndices);
  const Operand& out = call.output(kNewIndices);
  if (in.dims[0] < kBlockRows) {
    LogPlan("scalars", Team());
    if (!ConvertRows(reshape, in.as<T>(), in.dims[0], out.as<T>())) RefuseFirstBadRow(call);
    return;
  }
  const auto [least_rank, greatest_rank] = std::minmax(reshape.from_rank, reshape.to_rank);
  const bool vectors = size <= kMaxVectorSize<T> && least_rank >= 1 && greatest_rank <= kMaxVectorRank;
  const Team team = AllThreads(call, call.input(0).elements + call.output(0).elements)
                        .Limit((in.elements + out.elements) / (kCoordinatesPerThread * (vectors ? 16 / in.width : 1)));
  const OutputPlan plan(team, in.bytes, reshape.to_rank <= kMaxUnrolledRank ? out.bytes : 0);
  LogPlan(
      vectors ? (plan.streams() ? "streamed-vectors" : "vectors") : (plan.streams() ? "streamed-scalars" : "scalars"),
      team);

  const auto convert = [&](int64_t row, int64_t rows, T* result) {
    const T* source = in.as<T>() + row * reshape.from_rank;
    const bool valid = vectors && rows == kBlockRows ? ConvertBlockInVectors(reshape, source, result)
                                                     : ConvertRows(reshape, source, rows, result);
    if (!valid) RefuseFirstBadRow(call);
  };
  plan.For(in.dims[0], kBlockRows, [&](Shard shard, bool stream) {
    std::optional<StreamWriter> writer;
    if (stream) writer.emplace(out.as<T>() + shard.begin * reshape.to_rank);
    alignas(kCacheLine) T staged[kBlockRows * kMaxUnrolledRank];
    for (int64_t row = shard.begin; row < shard.end; row += kBlockRows) {
      const int64_t rows = std::min(kBlockRows, shard.end - row);
      convert(row, rows, stream ? staged : out.as<T>() + row * reshape.to_rank);
      if (stream) writer->Append(staged, rows * reshape.to_rank * sizeof(T));
    }
  });
}

void Run(Call& call) {
  const Operand& from = call.input(kShape);
  const Operand& to = call.output(kResolvedShape);
  const int64_t size = ResolveShape(from, call.input(kNewShape), to);
  if (call.input(kIndices).elements == 0 && call.output(kNewIndices).elements == 0) return;
  if (size == 0) RefuseFirstBadRow(call);

  Reshape reshape(IndicesOf(from), from.elements, IndicesOf(to), to.elements);
  (call.input(kIndices).dtype == DT_INT32 ? ConvertAll<int32_t> : ConvertAll<int64_t>)(call, reshape, size);
}

constexpr Port kInputs[] = {{"indices", kIndexTypes}, {"shape", kIndexTypes}, {"new_shape", kIndexTypes}};
constexpr Port kOutputs[] = {{"y_indices", Port::Like{kIndices}}, {"y_shape", Port::Like{kShape}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kSparseReshape, kInputs, kOutputs}, Check, nullptr, Run};

}  // namespace aicpu::lib_impl::sparse_reshape
