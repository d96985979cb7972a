#include "ops/scatter_elements/sort.h"

#include <algorithm>
#include <utility>

namespace aicpu::lib_impl::scatter {
namespace {

constexpr int64_t kRowsPerThread = 16 * kKiB;

// A sort's counters take no more room than its entries.
int MostDigitBits(int64_t rows) { return std::min(CeilLog2(rows), 10); }

// Turns each part's count of each digit into the place of its first such entry.
void CountsToPlaces(uint64_t* counters, int64_t parts, int64_t digits) {
  uint64_t total = 0;
  const auto place = [&](uint64_t& counter) { total += std::exchange(counter, total); };
  if (parts == 1) {  // a short sort has as many counters as entries, so the inner loop below would double its time
    std::for_each(counters, counters + digits, place);
    return;
  }
  for (int64_t digit = 0; digit < digits; ++digit) {
    for (int64_t part = 0; part < parts; ++part) place(counters[part * digits + digit]);
  }
}

}  // namespace

int64_t SortedRows::Passes(const Problem& p) {
  return CeilDiv(CeilLog2(p.length), std::max(MostDigitBits(p.rows.size), 1));
}

Team SortedRows::Sorters(const Team& team, int64_t rows) { return team.Limit(rows / kRowsPerThread); }

int64_t SortedRows::Bytes(int64_t rows, const Team& team) {
  const int64_t counters = int64_t{Sorters(team, rows).count()} << MostDigitBits(rows);
  return (2 * rows + counters) * int64_t{sizeof(uint64_t)};
}

bool SortedRows::Sort(const Job& job, const Steps& corner, const Team& whole_team) {
  constexpr int64_t kLeastToCount = 32;
  const Problem& p = job.p;
  const Team team = Sorters(whole_team, rows_);
  const bool in_range = team.AllShards(rows_, kRowsPerThread, [&](Shard shard) {
    Mover::Widening(p.index_type)
        .Move(entries_ + shard.begin, job.At(kIndices, corner.Moved(p.rows.step, shard.begin)), {1, {}},
              {shard.size(), {{1, p.rows.step[kIndices]}}});
    const IndexRange range = p.range;
    for (int64_t row = shard.begin, bits = row_bits_; row < shard.end; ++row) {
      const int64_t target = range.RowOf(static_cast<int64_t>(entries_[row]));
      if (!range.HasRow(target)) return false;
      entries_[row] = target << bits | row;
    }
    return true;
  });
  if (in_range && !std::is_sorted(entries_, entries_ + rows_)) {
    rows_ < kLeastToCount ? std::sort(entries_, entries_ + rows_) : SortByDigits(p, team);
  }
  return in_range;
}

// A stable radix sort of the targets, lowest digit first. Each thread takes a part, and has counters of its own.
void SortedRows::SortByDigits(const Problem& p, const Team& team) {
  const int bits = CeilLog2(p.length);
  const auto digit_bits = static_cast<int>(CeilDiv(bits, Passes(p)));
  const int64_t digits = int64_t{1} << digit_bits;
  const int64_t parts = team.count();
  const int64_t part_rows = CeilDiv(rows_, parts);
  uint64_t* spare = entries_ + rows_;
  uint64_t* const places = spare + rows_;
  for (int shift = row_bits_; shift < row_bits_ + bits; shift += digit_bits) {
    // Calls visit(entries, how many, their counter_of) for the pieces of each part.
    const auto for_each_piece = [&](auto visit) {
      team.ForEach(parts, [=, entries = entries_, rows = rows_](int64_t part, int /*slot*/) {
        const auto counter_of = [own = places + part * digits, shift, mask = digits - 1](uint64_t entry) -> uint64_t& {
          return own[entry >> shift & mask];
        };
        for (int64_t i = part * part_rows, end = std::min(rows, i + part_rows); i < end; i += kLongestBlock) {
          visit(entries + i, std::min(kLongestBlock, end - i), counter_of);
        }
      });
    };
    std::fill_n(places, parts * digits, 0);
    for_each_piece([](const uint64_t* entries, int64_t count, auto counter_of) {
      for (int64_t k = 0; k < count; ++k) ++counter_of(entries[k]);
    });
    CountsToPlaces(places, parts, digits);
    for_each_piece([spare](const uint64_t* entries, int64_t count, auto counter_of) {
      // Two loops, or each load of a counter would wait for the addresses of the entries' stores.
      uint64_t to[kLongestBlock];
      for (int64_t k = 0; k < count; ++k) to[k] = counter_of(entries[k])++;
      for (int64_t k = 0; k < count; ++k) spare[to[k]] = entries[k];
    });
    std::swap(entries_, spare);
  }
}

}  // namespace aicpu::lib_impl::scatter
