#include "ops/partition.h"

#include <algorithm>

namespace aicpu::lib_impl {
namespace {

// Longer chunks are flushed less often, but together they must stay in cache.
constexpr int64_t kShortChunk = 512;
constexpr int64_t kLongChunk = Partition::kMaxChunkBytes;

// A chunk is never quite full, so that neither its fill nor the last entry's store runs into the next one.
int64_t EntriesIn(int64_t chunk_bytes, int64_t payload_bytes) {
  return (chunk_bytes - 3) / (Partition::kNumberBytes + payload_bytes);
}

}  // namespace

int64_t PartitionPlan::WindowCells(int64_t cells, int64_t cell_bytes, const Caches& caches) {
  // A window takes half of a core's cache, as entries pass through it too. It takes all if the windows would otherwise
  // be too many for long chunks.
  const int64_t few_windows = caches.own / 2 / kLongChunk;
  const int64_t cached = caches.own / cell_bytes;
  return int64_t{1} << CeilLog2(
             std::max(cells <= few_windows * cached / 2 ? cached / 2 : cached, CeilDiv(cells, kMaxWindows)));
}

int64_t PartitionPlan::CapacityOf(int64_t bytes, int64_t payload_bytes) {
  return bytes / (kShortChunk + static_cast<int64_t>(sizeof(uint32_t))) * EntriesIn(kShortChunk, payload_bytes);
}

PartitionPlan::PartitionPlan(int64_t cells, int64_t cell_bytes, int64_t payload_bytes, int writer_count,
                             int64_t capacity, const Caches& caches, ScratchLayout& scratch)
    : writers(writer_count),
      shift(CeilLog2(WindowCells(cells, cell_bytes, caches))),
      windows(CeilDiv(cells, window_cells())),
      chunk_bytes(windows * kLongChunk <= caches.own / 2 ? kLongChunk : kShortChunk),
      entry_bytes(kNumberBytes + payload_bytes),
      chunk_entries(EntriesIn(chunk_bytes, payload_bytes)),
      states(scratch.Add(sizeof(Partition::State), writers)),
      gathered(scratch.Add(windows * chunk_bytes, writers)),
      links(scratch.Add((windows + capacity / chunk_entries) * static_cast<int64_t>(sizeof(uint32_t)), writers)),
      logs(scratch.Add(capacity / chunk_entries * chunk_bytes, writers)) {}

Partition::Writer::Writer(const Partition& partition, int number)
    : partition_(partition),
      state_(*partition.scratch_.At<State>(partition.states, number)),
      gathered_(partition.scratch_.At(partition.gathered, number)),
      next_(partition.scratch_.At<uint32_t>(partition.links, number)),
      links_(static_cast<uint32_t>(partition.windows)),
      log_(partition.scratch_.At(partition.logs, number)) {
  for (uint32_t window = 0; window < links_; ++window) {
    state_.fill[window] = static_cast<uint32_t>(window * partition.chunk_bytes);
    state_.last_link[window] = window;
    next_[window] = 0;
  }
}

void Partition::Writer::Flush(uint64_t window) {
  state_.fill[window] = static_cast<uint32_t>(window * partition_.chunk_bytes);
  log_.Append(gathered_ + state_.fill[window], partition_.chunk_bytes);
  next_[links_] = 0;
  next_[state_.last_link[window]] = links_;
  state_.last_link[window] = links_++;
}

}  // namespace aicpu::lib_impl
