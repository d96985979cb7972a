// What the fast strategies share. They turn a block of rows into flat positions, and then those into new rows. For
// ranks up to r and s, these two steps need r + s unrolled loops, where a single step would need r x s. Each loop takes
// a group of up to four columns, so any rank is a few passes over the block.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "ops/sparse_reshape/strategies.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::sparse_reshape {

// A block's rows and positions stay in the first-level cache.
inline constexpr int64_t kBlockColumnBytes = kKiB;
template <typename T>
inline constexpr int64_t kBlockRows = kBlockColumnBytes / sizeof(T);

inline constexpr int64_t kVectorRows = 16;   // so many rows fill whole vectors on any CPU
inline constexpr int64_t kGroupColumns = 4;  // the most that Highway interleaves
// Wider rows take longer to compute than to write.
inline constexpr int64_t kMostStreamedColumns = 3;

// Divides by multiplying: for n < 2^63, n / divisor is the high word of 2n * multiplier, shifted right.
struct Divisor {
  Divisor() = default;
  explicit Divisor(uint64_t divisor)
      : value(divisor),
        shift(CeilLog2(divisor)),
        multiplier(static_cast<uint64_t>(((Uint128{1} << (63 + shift)) - 1) / divisor) + 1) {}

  uint64_t Divide(uint64_t n) const { return static_cast<uint64_t>(Uint128{2 * n} * multiplier >> 64) >> shift; }

  // The multiplier for n < 2^31, whose products are taken in 32-bit words.
  uint32_t NarrowMultiplier() const { return static_cast<uint32_t>((multiplier - 1) >> 32) + 1; }

  uint64_t value;
  int shift;
  uint64_t multiplier;
};

struct ColumnCycle;

// The two shapes, whose dense size is not 0.
class Shapes {
 public:
  explicit Shapes(const Problem& p)
      : from(IndicesOf(p.from)), from_rank(p.from.elements), to(IndicesOf(p.to)), to_rank(p.to.elements) {
    for (int64_t axis = 1; axis < to_rank && axis < kKeptDivisors; ++axis) divisors_[axis] = Divisor(to[axis]);
  }

  // For any new dim but the first, by which nothing is divided.
  Divisor DivisorOf(int64_t axis) const { return axis < kKeptDivisors ? divisors_[axis] : Divisor(to[axis]); }

  Indices from;
  int64_t from_rank;
  Indices to;
  int64_t to_rank;
  const ColumnCycle* cycle = nullptr;  // for dense new rows of more than one group

 private:
  static constexpr int64_t kKeptDivisors = 16;

  Divisor divisors_[kKeptDivisors];
};

// A matrix of coordinates, with any strides.
template <typename T>
struct Rows {
  explicit Rows(const Operand& tensor) : data(tensor.as<T>()), pitch(tensor.dims[1]) {
    if (tensor.dense()) return;
    // The stride of a dim of 1 may be anything.
    pitch = tensor.dims[0] > 1 ? tensor.strides[0] : 0;
    step = tensor.dims[1] > 1 ? tensor.strides[1] : 0;
  }

  T& At(int64_t row, int64_t column) const { return data[row * pitch + column * step]; }
  Rows From(int64_t row, int64_t column) const {
    Rows rest = *this;
    rest.data += row * pitch + column * step;
    return rest;
  }

  T* data;
  int64_t pitch;                        // from one row to the next
  int64_t step = 1;                     // from one column to the next
  int64_t prefetch_bytes = kReadAhead;  // how far ahead the loops prefetch
};

// The loops of one arithmetic. Loop k takes k + 1 columns that lie side by side, the first of which is for `axis`. The
// positions are numbers of that arithmetic, and count the cells of the dims that have been flattened and not yet
// unflattened. A loop returns false if a coordinate is outside its dim, or a result does not fit in T.
template <typename T>
struct Loops {
  bool (*flatten[kGroupColumns])(const Shapes&, int64_t axis, const Rows<const T>& in, int64_t rows, void* positions);
  bool (*unflatten[kGroupColumns])(const Shapes&, int64_t axis, void* positions, int64_t rows, const Rows<T>& out);
  void (*unflatten_in_cycle)(const ColumnCycle&, const void* positions, int64_t rows, const Rows<T>& out) = nullptr;
};

template <typename T>
const Loops<T>& ScalarLoops();

// Converts up to kBlockRows rows. False if one is bad.
template <typename T>
[[gnu::always_inline]] inline bool ConvertBlock(const Loops<T>& loops, const Shapes& shapes, const Rows<const T>& in,
                                                int64_t rows, const Rows<T>& out) {
  alignas(kCacheLine) char positions[kBlockRows<T> * sizeof(uint64_t)];
  if (shapes.from_rank == 0) std::memset(positions, 0, sizeof(positions));
  for (int64_t axis = 0, columns = 0; axis < shapes.from_rank; axis += columns) {
    columns = in.step == 1 ? std::min(kGroupColumns, shapes.from_rank - axis) : 1;
    if (!loops.flatten[columns - 1](shapes, axis, in.From(0, axis), rows, positions)) return false;
  }
  if (shapes.cycle != nullptr && loops.unflatten_in_cycle != nullptr) {
    loops.unflatten_in_cycle(*shapes.cycle, positions, rows, out);
    return true;
  }
  for (int64_t axis = shapes.to_rank; axis > 0;) {
    const int64_t columns = out.step == 1 ? std::min(kGroupColumns, axis) : 1;
    axis -= columns;
    if (!loops.unflatten[columns - 1](shapes, axis, positions, rows, out.From(0, axis))) return false;
  }
  return true;
}

// `loops` gets multiples of kVectorRows, and the scalar loops the rest. Not inlined, so that the stack holds its
// buffers only once.
template <typename T>
[[gnu::noinline]] bool ConvertShard(const Problem& p, const Shapes& shapes, const Loops<T>& loops, Shard shard,
                                    bool stream) {
  const Rows<const T> in(p.in);
  const Rows<T> out(p.out);
  // Rows that are streamed are made in a buffer first.
  alignas(kCacheLine) T buffer[kBlockRows<T> * kMostStreamedColumns];
  Rows<T> buffered = out;
  buffered.data = buffer;
  buffered.prefetch_bytes = 0;
  std::optional<StreamWriter> writer;
  if (stream) writer.emplace(&out.At(shard.begin, 0));
  for (int64_t row = shard.begin, rows = 0; row < shard.end; row += rows) {
    rows = std::min(kBlockRows<T>, shard.end - row);
    if (rows > kVectorRows) rows = RoundDown(rows, kVectorRows);
    const Loops<T>& chosen = rows < kVectorRows ? ScalarLoops<T>() : loops;
    if (!ConvertBlock(chosen, shapes, in.From(row, 0), rows, stream ? buffered : out.From(row, 0))) return false;
    if (stream) writer->Append(buffer, rows * shapes.to_rank * sizeof(T));
  }
  return true;
}

// Converts all the rows. False if one is bad.
template <typename T>
bool ConvertInBlocks(const Problem& p, const Shapes& shapes, const Loops<T>& loops, const InBlocks& plan) {
  std::atomic<bool> all_good{true};
  plan.streaming.For(plan.team, p.rows(), kBlockRows<T>, [&](Shard shard, bool stream) {
    if (!ConvertShard(p, shapes, loops, shard, stream)) all_good = false;
  });
  return all_good;
}

// The plan for blocks whose loops take so many steps in all.
inline InBlocks PlanBlocks(const Problem& p, double steps, const Machine& machine, const Budget& budget) {
  const int64_t bytes = p.in.bytes + p.out.bytes;
  const double work = steps * machine.costs.step + machine.PassTime(bytes, bytes);
  InBlocks plan;
  plan.team = TeamFor(work, machine, budget);
  plan.time = TimeOf(work, plan.team, machine);
  if (p.out.dense() && p.to.elements <= kMostStreamedColumns)
    plan.streaming = {machine, plan.team, p.in.bytes, p.out.bytes};
  plan.streams = plan.streaming.any();
  return plan;
}

}  // namespace aicpu::lib_impl::sparse_reshape
