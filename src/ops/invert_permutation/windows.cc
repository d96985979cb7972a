#include <algorithm>
#include <atomic>
#include <cstring>

#include "ops/invert_permutation/strategies.h"
#include "ops/partition.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

using Position = uint32_t;

template <typename T>
[[gnu::noinline]] void Place(const char* entry, int64_t count, uintptr_t later, uint32_t window_cells, T* cells) {
  constexpr int64_t kEntryBytes = Partition::kCellBytes + sizeof(Position);
  constexpr int64_t kBatch = kCacheLine / kEntryBytes;
  const auto place = [=](int64_t k) {
    Position position = 0;
    std::memcpy(&position, entry + k * kEntryBytes + Partition::kCellBytes, sizeof(position));
    cells[Partition::CellOf(entry + k * kEntryBytes, window_cells)] = static_cast<T>(position);
  };
  int64_t i = 0;
  for (; i + kBatch <= count; i += kBatch) {
    PrefetchLine(later + i * kEntryBytes);
#pragma GCC unroll 16
    for (int64_t k = 0; k < kBatch; ++k) place(i + k);
  }
  for (; i < count; ++i) place(i);
}

template <typename T>
bool FillWindow(const Partition& partition, int64_t window, int64_t n, T* y) {
  const auto window_cells = static_cast<uint32_t>(partition.window_cells());
  T* cells = y + window * window_cells;
  const int64_t size = std::min<int64_t>(window_cells, y + n - cells);
  std::memset(cells, -1, size * sizeof(T));
  partition.ForEachChunk(window, [&](const char* entries, int64_t count, uintptr_t later) {
    Place(entries, count, later, window_cells, cells);
  });
  return AllInRange(cells, size, 0, n);
}

}  // namespace

template <typename T>
bool InvertByWindows(const T* x, int64_t n, T* y, const Workers& team) {
  const int64_t share = CeilDiv(n, team.count());
  const Partition partition(n, sizeof(T), sizeof(Position), team.count(), share);
  std::atomic<bool> valid{true};
  team.ForEach(team.count(), [&](int64_t number, int /*slot*/) {
    Partition::Writer writer(partition, static_cast<int>(number));
    const auto cell_at = [x](int64_t i) { return x[i]; };
    const auto fetch = [x](int64_t i) { PrefetchLine(AddressOf(x + i) + kReadAhead); };
    const auto position_at = [](int64_t i) { return static_cast<Position>(i); };
    if (!writer.Add(number * share, std::min(n, (number + 1) * share), n, cell_at, position_at, fetch)) valid = false;
  });
  team.ForEach(partition.windows(), [&](int64_t window, int /*slot*/) {
    if (valid && !FillWindow(partition, window, n, y)) valid = false;
  });
  return valid;
}

template bool InvertByWindows(const int32_t*, int64_t, int32_t*, const Workers&);
template bool InvertByWindows(const int64_t*, int64_t, int64_t*, const Workers&);

}  // namespace aicpu::lib_impl::invert_permutation
