#include "ops/partition.h"

#include <algorithm>

#include "ops/planning.h"

namespace aicpu::lib_impl {
namespace {

// Longer chunks are flushed less often, but together they must stay in cache.
constexpr int64_t kShortChunk = 512;
constexpr int64_t kLongChunk = Partition::kMaxChunkEntries * (Partition::kNumberBytes + 1);

// A chunk is never quite full, so that neither its fill nor the last entry's store runs into the next one.
int64_t EntriesIn(int64_t chunk_bytes, int64_t payload_bytes) {
  return (chunk_bytes - 3) / (Partition::kNumberBytes + payload_bytes);
}

}  // namespace

int64_t Partition::WindowCells(int64_t cells, int64_t cell_bytes) {
  // Half the cache, as entries pass through it too; or all of it, if that keeps the chunks long.
  constexpr int64_t kFewWindows = kCacheBytes / 2 / kLongChunk;
  const int64_t cached = kCacheBytes / cell_bytes;
  return int64_t{1} << CeilLog2(
             std::max(cells <= kFewWindows * cached / 2 ? cached / 2 : cached, CeilDiv(cells, kMaxWindows)));
}

int64_t Partition::CapacityOf(int64_t bytes, int64_t payload_bytes) {
  return bytes / (kShortChunk + static_cast<int64_t>(sizeof(uint32_t))) * EntriesIn(kShortChunk, payload_bytes);
}

Partition::Partition(int64_t cells, int64_t cell_bytes, int64_t payload_bytes, int writers, int64_t capacity)
    : writers_(writers),
      shift_(CeilLog2(WindowCells(cells, cell_bytes))),
      windows_(CeilDiv(cells, window_cells())),
      chunk_bytes_(windows_ * kLongChunk <= kCacheBytes / 2 ? kLongChunk : kShortChunk),
      entry_bytes_(kNumberBytes + payload_bytes),
      chunk_entries_(EntriesIn(chunk_bytes_, payload_bytes)),
      states_(sizeof(State), writers),
      gathered_(windows_ * chunk_bytes_, writers),
      links_((windows_ + capacity / chunk_entries_) * static_cast<int64_t>(sizeof(uint32_t)), writers),
      logs_(capacity / chunk_entries_ * chunk_bytes_, writers) {}

Partition::Writer::Writer(const Partition& partition, int number)
    : partition_(partition),
      state_(*partition.states_.Slot<State>(number)),
      gathered_(partition.gathered_.Slot(number)),
      next_(partition.links_.Slot<uint32_t>(number)),
      links_(static_cast<uint32_t>(partition.windows_)),
      log_(partition.logs_.Slot(number)) {
  for (uint32_t window = 0; window < links_; ++window) {
    state_.fill[window] = static_cast<uint32_t>(window * partition.chunk_bytes_);
    state_.last_link[window] = window;
    next_[window] = 0;
  }
}

void Partition::Writer::Flush(uint64_t window) {
  state_.fill[window] = static_cast<uint32_t>(window * partition_.chunk_bytes_);
  log_.Append(gathered_ + state_.fill[window], partition_.chunk_bytes_);
  next_[links_] = 0;
  next_[state_.last_link[window]] = links_;
  state_.last_link[window] = links_++;
}

}  // namespace aicpu::lib_impl
