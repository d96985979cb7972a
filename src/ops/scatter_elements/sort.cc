#include "ops/scatter_elements/sort.h"

#include <algorithm>
#include <utility>

#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int64_t kRowsPerThread = 16 * kKiB;

// A sort's counters take no more room than its entries.
int MostDigitBits(int64_t rows) { return std::min(CeilLog2(rows), 10); }

}  // namespace

int64_t SortedRows::Bytes(int64_t rows, int threads) {
  const int64_t counters = std::clamp<int64_t>(rows / kRowsPerThread, 1, threads) << MostDigitBits(rows);
  return rows * kBytesPerRow + counters * int64_t{sizeof(uint64_t)};
}

bool SortedRows::Sort(const Job& job, const Steps& corner, const Team& whole_team) {
  constexpr int64_t kLeastToCount = 32;
  const Problem& p = job.p;
  const Team team = whole_team.Limit(rows_ / kRowsPerThread);
  const bool in_range = team.AllShards(rows_, kRowsPerThread, [&](Shard shard) {
    Mover::Widening(p.index_type)
        .Move(entries_ + shard.begin, job.At(kIndices, corner.Moved(p.rows.step, shard.begin)), {1, {}},
              {shard.size(), {{1, p.rows.step[kIndices]}}});
    for (int64_t row = shard.begin, length = p.length, bits = row_bits_; row < shard.end; ++row) {
      const auto target = static_cast<uint64_t>(WrapIndex(static_cast<int64_t>(entries_[row]), length));
      if (target >= static_cast<uint64_t>(length)) return false;
      entries_[row] = target << bits | row;
    }
    return true;
  });
  if (in_range && !std::is_sorted(entries_, entries_ + rows_)) {
    rows_ < kLeastToCount ? std::sort(entries_, entries_ + rows_) : SortByDigits(CeilLog2(p.length), team);
  }
  return in_range;
}

// A stable radix sort of the targets, lowest digit first. Each thread takes a part, and has counters of its own.
void SortedRows::SortByDigits(int bits, const Team& team) {
  const auto digit_bits = static_cast<int>(CeilDiv(bits, CeilDiv(bits, MostDigitBits(rows_))));
  const int64_t digits = int64_t{1} << digit_bits;
  const int64_t parts = team.count();
  const int64_t part_rows = CeilDiv(rows_, parts);
  uint64_t* spare = entries_ + rows_;
  uint64_t* const places = spare + rows_;
  for (int shift = row_bits_; shift < row_bits_ + bits; shift += digit_bits) {
    // Calls visit(entry, its counter).
    const auto for_each_entry = [&](auto visit) {
      team.ForEach(parts, [=, entries = entries_, rows = rows_](int64_t part, int /*slot*/) {
        uint64_t* const own = places + part * digits;
        const int own_shift = shift;
        const uint64_t mask = digits - 1;
        for (int64_t i = part * part_rows, end = std::min(rows, i + part_rows); i < end; ++i) {
          visit(entries[i], own[entries[i] >> own_shift & mask]);
        }
      });
    };
    std::fill_n(places, parts * digits, 0);
    for_each_entry([](uint64_t /*entry*/, uint64_t& count) { ++count; });
    uint64_t total = 0;
    for (int64_t digit = 0; digit < digits; ++digit) {
      for (int64_t part = 0; part < parts; ++part) {
        const uint64_t count = std::exchange(places[part * digits + digit], total);
        total += count;
      }
    }
    for_each_entry([spare](uint64_t entry, uint64_t& place) { spare[place++] = entry; });
    std::swap(entries_, spare);
  }
}

}  // namespace aicpu::lib_impl::scatter_elements
