// SparseReshape(indices [nnz, r], shape [r], new_shape [s]) -> y_indices [nnz, s], y_shape [s]
#include <algorithm>
#include <optional>

#include "aicpu/ops.h"
#include "ops/sparse_reshape/plan.h"
#include "ops/sparse_reshape/resolve.h"
#include "ops/sparse_reshape/rows.h"
#include "simd/elements.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::sparse_reshape {
namespace {

enum Input { kIndices, kShape, kNewShape };
enum Output { kNewIndices, kResolvedShape };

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

// For a dense tensor of this size.
Plan PlanFor(const Call& call, int64_t size) {
  const Operand& in = call.input(kIndices);
  const Operand& out = call.output(kNewIndices);
  const Problem problem{in.dims[0], in.dims[1], out.dims[1], size, in.width, in.dense(), out.dense()};
  return PlanWithinLimit(problem, call, call.BudgetFor(std::max(in.elements, out.elements)));
}

int64_t Bound(const Call& call) {
  if (call.input(kIndices).elements == 0 && call.output(kNewIndices).elements == 0) return 0;
  return std::max(PlanFor(call, 1).scratch.taken(), PlanFor(call, INT64_MAX).scratch.taken());
}

// False if a row is bad.
template <typename T>
bool ConvertAll(const Call& call, const Reshape& reshape, int64_t size) {
  const Operand& in = call.input(kIndices);
  const Operand& out = call.output(kNewIndices);
  const int64_t all_rows = in.dims[0];
  if (all_rows < kBlockRows && in.dense() && out.dense()) {  // any set-up would be most of the work
    LogPlan({"scalars"});
    return ConvertRows(reshape, in.as<T>(), all_rows, out.as<T>());
  }
  const Plan plan = PlanFor(call, size);
  LogPlan(plan);
  const Scratch scratch(plan.scratch, call.host());
  const Elements old_rows(in, call.machine());
  const Elements new_rows(out, call.machine());
  return plan.streaming.AllShards(plan.team, all_rows, plan.block_rows, [&](Shard shard, bool stream) {
    const int64_t from_rank = reshape.from_rank;
    const int64_t to_rank = reshape.to_rank;
    char* const loaded = scratch.At(plan.old_rows, shard.slot);
    char* const staged = stream || !out.dense() ? scratch.At(plan.new_rows, shard.slot) : nullptr;
    std::optional<StreamWriter> writer;
    if (stream) writer.emplace(out.as<T>() + shard.begin * to_rank);
    for (int64_t row = shard.begin, block = plan.block_rows; row < shard.end; row += block) {
      const int64_t rows = std::min(block, shard.end - row);
      const auto* source = reinterpret_cast<const T*>(old_rows.Read(row * from_rank, rows * from_rank, loaded));
      T* result = staged != nullptr ? reinterpret_cast<T*>(staged) : out.as<T>() + row * to_rank;
      const bool valid = plan.vectors && rows == kBlockRows ? ConvertBlockInVectors(reshape, source, result)
                                                            : ConvertRows(reshape, source, rows, result);
      if (!valid) return false;
      if (stream) {
        writer->Append(staged, rows * to_rank * sizeof(T));
      } else if (staged != nullptr) {
        new_rows.Store(row * to_rank, rows * to_rank, staged);
      }
    }
    return true;
  });
}

void Run(Call& call) {
  const Operand& from = call.input(kShape);
  const Operand& to = call.output(kResolvedShape);
  const int64_t size = ResolveShape(from, call.input(kNewShape), to);
  if (call.input(kIndices).elements == 0 && call.output(kNewIndices).elements == 0) return;
  if (size == 0) RefuseFirstBadRow(call);

  Reshape reshape(IndicesOf(from), from.elements, IndicesOf(to), to.elements);
  const auto convert_all = call.input(kIndices).dtype == DT_INT32 ? ConvertAll<int32_t> : ConvertAll<int64_t>;
  if (!convert_all(call, reshape, size)) RefuseFirstBadRow(call);
}

constexpr Port kInputs[] = {{"indices", kIndexTypes}, {"shape", kIndexTypes}, {"new_shape", kIndexTypes}};
constexpr Port kOutputs[] = {{"y_indices", Port::Like{kIndices}}, {"y_shape", Port::Like{kShape}}};

}  // namespace

extern const BuiltinOp kOp = {{ops::kSparseReshape, kInputs, kOutputs}, Check, nullptr, Run, Bound};

}  // namespace aicpu::lib_impl::sparse_reshape
