// Sorts writes to a large array by the window of it that they land in, so that they can be made one window at a time,
// in cache.  Threads can then share the work, and none waits for main memory.
//
// Each writer gathers a chunk of entries for each window, and streams full chunks to a log of its own. A window's
// entries are read back writer by writer, in the order in which they were added.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/scratch.h"
#include "platform/machine.h"
#include "simd/prefetch.h"
#include "simd/stream.h"

namespace aicpu::lib_impl {

// The sizes of a partition, and its place in the scratch.
struct PartitionPlan {
  // An entry is the low bits of its cell's number, then its payload.
  static constexpr int kNumberBytes = 3;
  static constexpr int64_t kMaxWindows = 1024;
  static constexpr int64_t kMaxCells = kMaxWindows << (8 * kNumberBytes);
  static constexpr int64_t kMaxChunkBytes = 1024;

  // The most entries whose logs fit in `bytes`. Each writer takes up to 600 KiB besides.
  static int64_t CapacityOf(int64_t bytes, int64_t payload_bytes);
  static int64_t WindowCells(int64_t cells, int64_t cell_bytes, const Caches& caches);

  PartitionPlan() = default;
  // Each of the writers may add up to `capacity` entries.
  PartitionPlan(int64_t cells, int64_t cell_bytes, int64_t payload_bytes, int writer_count, int64_t capacity,
                const Caches& caches, ScratchLayout& scratch);

  int64_t window_cells() const { return int64_t{1} << shift; }

  int writers = 0;
  int shift = 0;
  int64_t windows = 0;
  int64_t chunk_bytes = 0;
  int64_t entry_bytes = 0;
  int64_t chunk_entries = 0;
  Region states;
  Region gathered;
  Region links;  // the head of each window's list, then a link for each chunk of the log; 0 ends a list
  Region logs;
};

class Partition : public PartitionPlan {
 public:
  class Writer;

  struct State {
    uint32_t fill[kMaxWindows];       // where the next entry goes, among the gathered chunks
    uint32_t last_link[kMaxWindows];  // the end of each window's list
  };

  Partition(const PartitionPlan& plan, const Scratch& scratch) : PartitionPlan(plan), scratch_(scratch) {}

  // Calls visit(entries, count, later) for each of the window's chunks. `later` is the address of a later chunk, for
  // it to prefetch.
  template <typename Visit>
  void ForEachChunk(int64_t window, const Visit& visit) const {
    for (int writer = 0; writer < writers; ++writer) {
      const State& state = *scratch_.At<State>(states, writer);
      const uint32_t* next = scratch_.At<uint32_t>(links, writer);
      const auto chunk = [&](uint32_t link) { return scratch_.At(logs, writer) + (link - windows) * chunk_bytes; };
      for (uint32_t link = next[window]; link != 0; link = next[link]) {
        const uint32_t later = next[link] != 0 && next[next[link]] != 0 ? next[next[next[link]]] : 0;
        visit(chunk(link), chunk_entries, AddressOf(chunk(later != 0 ? later : link)));
      }
      const char* last = scratch_.At(gathered, writer) + window * chunk_bytes;
      visit(last, (state.fill[window] - window * chunk_bytes) / entry_bytes, AddressOf(last + chunk_bytes));
    }
  }

  // The cell of an entry, within its window.
  static uint32_t CellOf(const char* entry, uint32_t window_cells) {
    uint32_t bits = 0;
    std::memcpy(&bits, entry, sizeof(bits));
    return bits & (window_cells - 1);
  }

 private:
  const Scratch& scratch_;
};

// A new writer replaces the entries of the last one that had its number. Its own can be read once it is destroyed.
class Partition::Writer {
 public:
  Writer(const Partition& partition, int number);

  // Adds cell_at(k) with payload_at(k), for each k below `count`. It calls prefetch(k) at every eighth, for the caller
  // to read ahead.
  template <typename CellAt, typename PayloadAt, typename ReadAhead>
  [[gnu::noinline]] void Add(int64_t count, CellAt cell_at, PayloadAt payload_at, ReadAhead prefetch) {
    // These are local copies, as the compiler must assume that any store of bytes changes the members.
    char* const chunks = gathered_;
    uint32_t* const fill = state_.fill;
    const int shift = partition_.shift;
    const auto within_chunk = static_cast<uint32_t>(partition_.chunk_bytes - 1);
    const auto full = static_cast<uint32_t>(partition_.chunk_entries * partition_.entry_bytes);
    const auto add = [&](int64_t k) {
      const uint64_t cell = cell_at(k);
      const auto payload = payload_at(k);
      const uint64_t window = cell >> shift;
      const uint32_t at = fill[window];
      const uint32_t after = at + kNumberBytes + sizeof(payload);
      fill[window] = after;
      WriteEntry(chunks + at, cell, payload);
      if (__builtin_expect((after & within_chunk) == full, 0)) Flush(window);
      return true;
    };
    StepAndPrefetch<8>(0, count, prefetch, add);
  }

 private:
  // The speed of Add is that of its stores, so an entry takes only one if it can. What it writes past the entry is
  // never read.
  template <typename Payload>
  static void WriteEntry(char* entry, uint64_t cell, const Payload& payload) {
    if constexpr (sizeof(payload) <= sizeof(uint32_t)) {
      std::conditional_t<sizeof(payload) == 1, uint32_t, uint64_t> bits = 0;
      std::memcpy(&bits, &payload, sizeof(payload));
      bits = bits << (8 * kNumberBytes) | (cell & ((1 << (8 * kNumberBytes)) - 1));
      std::memcpy(entry, &bits, sizeof(bits));
    } else {
      std::memcpy(entry, &cell, sizeof(cell));
      std::memcpy(entry + kNumberBytes, &payload, sizeof(payload));
    }
  }

  void Flush(uint64_t window);

  const Partition& partition_;
  State& state_;
  char* gathered_;
  uint32_t* next_;
  uint32_t links_;
  StreamWriter log_;
};

}  // namespace aicpu::lib_impl
