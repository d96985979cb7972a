#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/strategies.h"
#include "ops/partition.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

using Position = uint32_t;

template <typename T>
[[gnu::noinline]] void Place(const char* entry, int64_t count, uintptr_t later, uint32_t window_cells, T* cells) {
  constexpr int64_t kEntryBytes = Partition::kNumberBytes + sizeof(Position);
  constexpr int64_t kBatch = kCacheLine / kEntryBytes;
  const auto place = [=](int64_t k) {
    Position position = 0;
    std::memcpy(&position, entry + k * kEntryBytes + Partition::kNumberBytes, sizeof(position));
    cells[Partition::CellOf(entry + k * kEntryBytes, window_cells)] = static_cast<T>(position);
    return true;
  };
  const auto fetch = [later](int64_t k) __attribute__((always_inline)) { PrefetchLine(later + k * kEntryBytes); };
  StepAndFetch<kBatch>(0, count, fetch, place);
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
bool InvertByWindows(const T* x, int64_t n, T* y, const Team& team) {
  const int64_t share = CeilDiv(n, team.count());
  const Partition partition(n, sizeof(T), sizeof(Position), team.count(), share);
  const auto sort = [&](int64_t number) {
    Partition::Writer writer(partition, static_cast<int>(number));
    const auto cell_at = [x](int64_t i) { return x[i]; };
    const auto fetch = [x](int64_t i) __attribute__((always_inline)) { PrefetchLine(AddressOf(x + i) + kReadAhead); };
    const auto position_at = [](int64_t i) { return static_cast<Position>(i); };
    return writer.Add(number * share, std::min(n, (number + 1) * share), n, cell_at, position_at, fetch);
  };
  return team.AllUnits(team.count(), sort) &&
         team.AllUnits(partition.windows(), [&](int64_t window) { return FillWindow(partition, window, n, y); });
}

template bool InvertByWindows(const int32_t*, int64_t, int32_t*, const Team&);
template bool InvertByWindows(const int64_t*, int64_t, int64_t*, const Team&);

}  // namespace aicpu::lib_impl::invert_permutation
