// SparseReshape(indices [nnz, r], shape [r], new_shape [s]) -> y_indices [nnz, s], y_shape [s]
#include <algorithm>
#include <limits>
#include <optional>

#include "aicpu/ops.h"
#include "ops/sparse_reshape/column_cycle.h"
#include "ops/sparse_reshape/few.h"
#include "ops/sparse_reshape/plan.h"
#include "ops/sparse_reshape/resolve.h"
#include "ops/sparse_reshape/rows.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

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
  call.TakeNotes<FewRows>() = FewRowsFor(call);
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
      const int64_t coordinate = indices.IntegerAt(at);
      if (coordinate < 0 || coordinate >= dim) {
        Refuse({indices.DescribeAt(at), " is outside [0, ", dim, "), the range of shape[", axis, "]"});
      }
      position = position * dim + coordinate;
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

Plan PlanFor(const Call& call, bool vectors) {
  const Operand& in = call.input(kIndices);
  const Operand& out = call.output(kNewIndices);
  const Problem problem{in.dims[0], in.dims[1], out.dims[1], in.width, vectors, out.dense()};
  return PlanWithinLimit(problem, call, call.BudgetFor(std::max(in.elements, out.elements)));
}

int64_t Bound(const Call& call) {
  if (call.input(kIndices).elements == 0 && call.output(kNewIndices).elements == 0) return 0;
  return std::max(PlanFor(call, true).scratch.taken(), PlanFor(call, false).scratch.taken());
}

template <typename T>
bool FitsVectors(const Reshape& reshape, int64_t size) {
  for (int64_t axis = 0; axis < reshape.to_rank; ++axis) {
    if (reshape.to[axis] - 1 > std::numeric_limits<T>::max()) return false;
  }
  return size <= kMaxSizeInDoubles;
}

template <typename T>
Rows<T> RowsOf(const Operand& tensor) {
  if (tensor.dense()) return {tensor.as<T>(), tensor.dims[1]};
  const Shape strides = tensor.Strides();
  return {tensor.as<T>(), strides[0], strides[1]};
}

// These two are false if a row is bad.
template <typename T>
[[gnu::noinline]] bool ConvertInBlocks(const Call& call, Reshape& reshape, int64_t size) {
  const Rows<const T> in = RowsOf<const T>(call.input(kIndices));
  const Rows<T> out = RowsOf<T>(call.output(kNewIndices));
  const bool vectors = FitsVectors<T>(reshape, size);
  const Plan plan = PlanFor(call, vectors);
  LogPlan(plan);
  const Scratch scratch(plan.scratch, call.host());
  const Loops<T>& loops = vectors ? VectorLoops<T>(size) : ScalarLoops<T>();
  std::optional<ColumnCycle> cycle;
  if (vectors && reshape.to_rank > kGroupColumns && reshape.to_rank <= ColumnCycle::kMostColumns &&
      call.output(kNewIndices).dense()) {
    reshape.cycle = &cycle.emplace(reshape);
  }
  return plan.streaming.AllShards(
      plan.team, call.input(kIndices).dims[0], kBlockRows<T>, [&](Shard shard, bool stream) {
        const Rows<T> staged{scratch.At<T>(plan.staged, shard.slot), reshape.to_rank, 1, /*ahead=*/0};
        std::optional<StreamWriter> writer;
        if (stream) writer.emplace(out.From(shard.begin).data);
        for (int64_t row = shard.begin, rows = 0; row < shard.end; row += rows) {
          rows = std::min(kBlockRows<T>, shard.end - row);
          if (rows > kVectorRows) rows = RoundDown(rows, kVectorRows);
          const Rows<T> to = stream ? staged : out.From(row);
          if (!Convert(rows < kVectorRows ? ScalarLoops<T>() : loops, reshape, in.From(row), rows, to)) return false;
          if (stream) writer->Append(staged.data, rows * reshape.to_rank * sizeof(T));
        }
        return true;
      });
}

template <typename T>
bool ConvertAll(const Call& call, Reshape& reshape, int64_t size) {
  constexpr int64_t kLeastPlannedRows = 64;  // fewer do not repay a plan
  const Operand& in = call.input(kIndices);
  if (in.dims[0] >= kLeastPlannedRows) return ConvertInBlocks<T>(call, reshape, size);
  LogUnplanned("scalars");
  return Convert(ScalarLoops<T>(), reshape, RowsOf<const T>(in), in.dims[0], RowsOf<T>(call.output(kNewIndices)));
}

[[gnu::noinline]] void ResolveAndConvert(const Call& call) {
  const Operand& from = call.input(kShape);
  const Operand& to = call.output(kResolvedShape);
  const int64_t size = ResolveShape(from, call.input(kNewShape), to);
  if (call.input(kIndices).elements == 0 && call.output(kNewIndices).elements == 0) return;
  if (size == 0) RefuseFirstBadRow(call);

  Reshape reshape(IndicesOf(from), from.elements, IndicesOf(to), to.elements);
  const auto convert_all = call.input(kIndices).dtype == DT_INT32 ? ConvertAll<int32_t> : ConvertAll<int64_t>;
  if (!convert_all(call, reshape, size)) RefuseFirstBadRow(call);
}

void Run(Call& call) {
  const FewRows few = call.notes<FewRows>();
  if (few == nullptr || !few(call)) return ResolveAndConvert(call);
  LogUnplanned("few");
}

constexpr Port kInputs[] = {{"indices", kIndexTypes}, {"shape", kIndexTypes}, {"new_shape", kIndexTypes}};
constexpr Port kOutputs[] = {{"y_indices", Port::Like{kIndices}}, {"y_shape", Port::Like{kShape}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kSparseReshape, kInputs, kOutputs}, Check, nullptr, Run, Bound};

}  // namespace aicpu::lib_impl::sparse_reshape
