#include "rows.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "threads.h"

namespace aicpu::torch {
namespace {

// Indices are decoded and checked this many at a time, so the loops over rows need no checks and can look ahead.
constexpr int kBlock = 512;
constexpr int kPrefetchDistance = 8;  // in rows
using RowNumbers = std::array<int64_t, kBlock + kPrefetchDistance>;

template <typename Index>
bool DecodeAs(const PickedRows& picked, int64_t first, int count, RowNumbers& numbers) {
  const int64_t rows = picked.table.dims[0];
  const int64_t wrap = picked.negative_indices ? rows : 0;
  const int64_t stride = picked.index.strides[0];
  const Index* index = reinterpret_cast<const Index*>(picked.index.data) + first * stride;
  bool valid = true;
  for (int i = 0; i < count; ++i) {
    const int64_t value = index[i * stride];
    numbers[i] = value < 0 ? value + wrap : value;
    valid &= static_cast<uint64_t>(numbers[i]) < static_cast<uint64_t>(rows);
  }
  std::fill_n(numbers.begin() + count, kPrefetchDistance, 0);
  return valid;
}

// Reads `count` indices from position `first`. False if one is out of range.
bool Decode(const PickedRows& picked, int64_t first, int count, RowNumbers& numbers) {
  return picked.index.dtype == DT_INT64 ? DecodeAs<int64_t>(picked, first, count, numbers)
                                        : DecodeAs<int32_t>(picked, first, count, numbers);
}

// Calls block(first, count) on the blocks of [begin, end) until it returns false.
template <typename Function>
bool ForEachBlock(int64_t begin, int64_t end, const Function& block) {
  for (int64_t first = begin; first < end; first += kBlock) {
    if (!block(first, static_cast<int>(std::min<int64_t>(kBlock, end - first)))) return false;
  }
  return true;
}

template <typename Function>
bool ForEachBlockInParallel(int64_t count, int64_t row_bytes, const Function& block) {
  std::atomic<bool> valid = true;
  ParallelFor(count, row_bytes, [&](int64_t begin, int64_t end) {
    if (!ForEachBlock(begin, end, block)) valid = false;
  });
  return valid;
}

// The addresses of a tensor's rows.
class Table {
 public:
  explicit Table(const View& tensor)
      : data_(tensor.data), row_bytes_(GetSizeByDataType(tensor.dtype)), step_(tensor.strides[0] * row_bytes_) {
    for (int d = 1; d < tensor.rank; ++d) row_bytes_ *= tensor.dims[d];
  }

  int64_t row_bytes() const { return row_bytes_; }

  template <typename T = char>
  T* Row(int64_t number) const {
    return reinterpret_cast<T*>(data_ + number * step_);
  }

  // Unless it is inlined, GCC takes it for a function with no effect, and drops the call.
  [[gnu::always_inline]] void Prefetch(int64_t number) const {
    constexpr int64_t kLineBytes = 64;
    constexpr int64_t kMostBytes = 512;  // the CPU's own prefetcher finds the rest of a longer row
    const int64_t bytes = std::min(row_bytes_, kMostBytes);
    for (int64_t offset = 0; offset < bytes; offset += kLineBytes) __builtin_prefetch(Row(number) + offset);
    __builtin_prefetch(Row(number) + bytes - 1);  // a row that starts inside a line may reach one more
  }

 private:
  char* data_;
  int64_t row_bytes_;
  int64_t step_;  // in bytes
};

// Copies from kPiece to 2 * kPiece bytes as two pieces that may overlap, which is far quicker than a call of memcpy.
template <int kPiece>
void CopyShortRows(Table from, const RowNumbers& numbers, int count, char* to) {
  const int64_t last_piece = from.row_bytes() - kPiece;
  for (int i = 0; i < count; ++i, to += from.row_bytes()) {
    std::memcpy(to, from.Row(numbers[i]), kPiece);
    std::memcpy(to + last_piece, from.Row(numbers[i]) + last_piece, kPiece);
  }
}

void CopyRows(Table from, const RowNumbers& numbers, int count, char* to) {
  const int64_t bytes = from.row_bytes();
  if (bytes <= 2) return CopyShortRows<1>(from, numbers, count, to);
  if (bytes < 4) return CopyShortRows<2>(from, numbers, count, to);
  if (bytes <= 8) return CopyShortRows<4>(from, numbers, count, to);
  if (bytes <= 16) return CopyShortRows<8>(from, numbers, count, to);
  if (bytes <= 32) return CopyShortRows<16>(from, numbers, count, to);
  if (bytes <= 64) return CopyShortRows<32>(from, numbers, count, to);
  for (int i = 0; i < count; ++i, to += bytes) {
    from.Prefetch(numbers[i + kPrefetchDistance]);
    std::memcpy(to, from.Row(numbers[i]), bytes);
  }
}

template <typename T>
T Dot(const T* a, const T* b, int64_t length) {
  using Vector [[gnu::vector_size(16)]] = T;  // the compiler may not reorder a plain loop's sum into vectors
  constexpr int kLanes = sizeof(Vector) / sizeof(T);
  Vector sums = {};
  int64_t i = 0;
  for (; i + kLanes <= length; i += kLanes) {
    Vector x;
    Vector y;
    std::memcpy(&x, a + i, sizeof x);
    std::memcpy(&y, b + i, sizeof y);
    sums += x * y;
  }
  T total = 0;
  for (int lane = 0; lane < kLanes; ++lane) total += sums[lane];
  for (; i < length; ++i) total += a[i] * b[i];
  return total;
}

template <typename T>
bool DotRowsOf(const PickedRows& a, const PickedRows& b, const View& out) {
  const Table a_rows(a.table);
  const Table b_rows(b.table);
  const Table results(out);
  const int64_t groups = out.dims[1];
  const int64_t length = a_rows.row_bytes() / results.row_bytes();
  return ForEachBlockInParallel(out.dims[0], a_rows.row_bytes(), [&](int64_t first, int count) {
    RowNumbers in_a;
    RowNumbers in_b;
    if (!Decode(a, first, count, in_a) || !Decode(b, first, count, in_b)) return false;
    for (int i = 0; i < count; ++i) {
      a_rows.Prefetch(in_a[i + kPrefetchDistance]);
      b_rows.Prefetch(in_b[i + kPrefetchDistance]);
      T* result = results.Row<T>(first + i);
      for (int64_t g = 0; g < groups; ++g) {
        result[g] = Dot(a_rows.Row<T>(in_a[i]) + g * length, b_rows.Row<T>(in_b[i]) + g * length, length);
      }
    }
    return true;
  });
}

template <typename T>
void AddRowWhereEqual(const T* a, const T* b, const T* values, int64_t width, T* __restrict out) {
  if (values == nullptr) {
    for (int64_t c = 0; c < width; ++c) out[c] += static_cast<T>(a[c] == b[c]);
  } else {
    for (int64_t c = 0; c < width; ++c) out[c] += static_cast<T>(a[c] == b[c]) * values[c];
  }
}

// Moves the edges whose row of `a` belongs to `task` to the front, and returns how many they are. Tasks own short runs
// of rows in turn, which spreads a graph's hubs among them.
int KeepOwnedEdges(int task, int tasks, int count, RowNumbers& in_a, RowNumbers& in_b) {
  constexpr int64_t kRowsPerRun = 16;
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    in_a[kept] = in_a[i];
    in_b[kept] = in_b[i];
    kept += static_cast<uint32_t>(in_a[i] / kRowsPerRun) % tasks == static_cast<uint32_t>(task);
  }
  return kept;
}

template <typename T>
bool AddWhereEqualOf(const PickedRows& a, const PickedRows& b, const View* values, const View& out) {
  const Table a_rows(a.table);
  const Table b_rows(b.table);
  const Table value_rows(values != nullptr ? *values : b.table);
  const Table sums(out);
  const int64_t width = sums.row_bytes() / sizeof(T);
  const int tasks = TorchThreads().NumThreads();
  std::atomic<bool> valid = true;
  // Every task reads all the edges and applies those of its own rows, so the sums keep their order.
  TorchThreads().Run(tasks, [&](int task) {
    const bool decoded = ForEachBlock(0, a.index.dims[0], [&](int64_t first, int count) {
      RowNumbers in_a;
      RowNumbers in_b;
      if (!Decode(a, first, count, in_a) || !Decode(b, first, count, in_b)) return false;
      const int owned = KeepOwnedEdges(task, tasks, count, in_a, in_b);
      for (int i = 0; i < owned; ++i) {
        const int ahead = std::min(i + kPrefetchDistance, owned - 1);
        a_rows.Prefetch(in_a[ahead]);
        sums.Prefetch(in_a[ahead]);
        b_rows.Prefetch(in_b[ahead]);
        if (values != nullptr) value_rows.Prefetch(in_b[ahead]);
        const T* row_values = values != nullptr ? value_rows.Row<T>(in_b[i]) : nullptr;
        AddRowWhereEqual(a_rows.Row<T>(in_a[i]), b_rows.Row<T>(in_b[i]), row_values, width, sums.Row<T>(in_a[i]));
      }
      return true;
    });
    if (!decoded) valid = false;
  });
  return valid;
}

}  // namespace

bool GatherRows(const PickedRows& source, const View& out) {
  const Table rows(source.table);
  return ForEachBlockInParallel(source.index.dims[0], rows.row_bytes(), [&](int64_t first, int count) {
    RowNumbers numbers;
    if (!Decode(source, first, count, numbers)) return false;
    CopyRows(rows, numbers, count, out.data + first * rows.row_bytes());
    return true;
  });
}

bool DotRows(const PickedRows& a, const PickedRows& b, const View& out) {
  return out.dtype == DT_FLOAT ? DotRowsOf<float>(a, b, out) : DotRowsOf<double>(a, b, out);
}

bool AddWhereEqual(const PickedRows& a, const PickedRows& b, const View* values, const View& out) {
  return out.dtype == DT_FLOAT ? AddWhereEqualOf<float>(a, b, values, out) : AddWhereEqualOf<double>(a, b, values, out);
}

}  // namespace aicpu::torch
