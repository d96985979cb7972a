#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"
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
bool InvertByWindows(const Job<T>& job) {
  const Partition partition(job.plan.partition, job.scratch);
  const int64_t n = job.n;
  const int64_t share = CeilDiv(n, partition.writers);
  const auto sort = [&](int64_t number) {
    Partition::Writer writer(partition, static_cast<int>(number));
    const Shard shard{std::min(n, number * share), std::min(n, (number + 1) * share), 0};
    return ForEachBlock(job, shard, [&](const T* x, int64_t first, int64_t count) {
      const auto cell_at = [x](int64_t k) { return x[k]; };
      const auto fetch = [x](int64_t k) __attribute__((always_inline)) { PrefetchLine(AddressOf(x + k) + kReadAhead); };
      const auto position_at = [first](int64_t k) { return static_cast<Position>(first + k); };
      return writer.Add(0, count, n, cell_at, position_at, fetch);
    });
  };
  const auto fill = [&](int64_t window) { return FillWindow(partition, window, n, job.y); };
  return job.plan.team.AllUnits(partition.writers, sort) && job.plan.team.AllUnits(partition.windows, fill);
}

template bool InvertByWindows(const Job<int32_t>&);
template bool InvertByWindows(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
