// x is cut into segments, and y into windows, each of up to 2^16 elements. So an entry, which is a value and its
// position, fits in four bytes once it is known which segment it comes from and which window it goes to.
//
// A permutation has as many values for a window as that has cells. So each window of a dense y can hold its own list of
// entries until it is written.
#include <functional>
#include <mutex>
#include <utility>

#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

// The low half is the cell in the window. The high half is the position in the segment.
using Entry = uint32_t;
constexpr int kHalfBits = 16;
constexpr int64_t kSegment = int64_t{1} << kHalfBits;
constexpr int64_t kLineEntries = kCacheLine / sizeof(Entry);

// Writes an entry for each value, at the end of its window's bucket. Nothing stops a bucket from running into the next.
// False if a value is outside [0, n).
template <typename X>
[[gnu::noinline]] bool Sort(X x, int64_t count, uint64_t n, int shift, Entry** ends) {
  const auto prefetch = [=](int64_t i) __attribute__((always_inline)) { PrefetchValues(x, i); };
  const auto in_window = static_cast<Entry>((1 << shift) - 1);
  return AllValues(x, 0, count, prefetch, [=](int64_t i, uint64_t value) {
    if (value >= n) return false;
    *ends[value >> shift]++ = (static_cast<Entry>(value) & in_window) + static_cast<Entry>(i) * Entry{kSegment};
    return true;
  });
}

// Places entries [begin, end) of a window's list, which come from the segment at x[first].
template <bool kPrefetchCells>
[[gnu::noinline]] void Place(Vector<const Entry, Dense> list, int64_t begin, int64_t end, uint32_t first,
                             int32_t* cells) {
  const auto prefetch = [=](int64_t i) __attribute__((always_inline)) { PrefetchValues(list, i); };
  prefetch(end);
  AllValues(list, begin, end, prefetch, [=](int64_t i, uint64_t entry) {
    if (kPrefetchCells) PrefetchLine(AddressOf(cells + list[i + kLineEntries] % kSegment));
    cells[entry % kSegment] = static_cast<int32_t>(first + entry / kSegment);
    return true;
  });
}

// Moves the cells to y, and leaves holes for the next window. False if one was a hole. The compiler vectorizes this.
template <typename Y>
[[gnu::noinline]] bool Drain(int32_t* __restrict cells, int64_t count, Y y) {
  int32_t signs = 0;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    signs |= cells[i];
    y[i] = std::exchange(cells[i], kHole);
  }
  return signs >= 0;
}

template <typename T>
class Inversion {
 public:
  Inversion(const Windows& plan, const Workspace& workspace, Vector<const T> x, Vector<T> y, int64_t n)
      : plan_(plan), machine_(workspace.machine), scratch_(workspace.scratch), x_(x), y_(y), n_(n) {}

  bool Invert() {
    std::fill_n(TurnAt(0).ends, windows_, 0);
    const Team& team = plan_.team;
    if (!team.AllUnits(segments_, [&](int64_t segment, int slot) { return ListSegment(segment, slot); })) return false;
    team.ForEach(team.count(), [&](int64_t buffer, int /*slot*/) {
      std::fill_n(scratch_.At<int32_t>(plan_.buffers, static_cast<int>(buffer)), window_cells_, kHole);
    });
    return team.AllUnits(windows_, [&](int64_t window, int slot) { return FillWindow(window, slot); });
  }

 private:
  // Segments join the lists in the order in which they are finished. Their turns count from 1.
  struct Turn {
    uint32_t& first;  // the position of the segment in x
    uint32_t* ends;   // for each window, the length of its list after this turn
  };

  Turn TurnAt(int64_t turn) const {
    uint32_t* const row = scratch_.At<uint32_t>(plan_.turns) + turn * (windows_ + 1);
    return {row[windows_], row};
  }
  int64_t CellsOf(int64_t window) const { return std::min(window_cells_, n_ - window * window_cells_); }
  Entry* ListOf(int64_t window) const {
    const int64_t cell = window * window_cells_;
    return y_.step == 1 ? reinterpret_cast<Entry*>(&y_[cell]) : scratch_.At<Entry>(plan_.entries) + cell;
  }

  // Sorts a segment into buckets. It tries buckets of equal size first, which spares most segments a pass that counts.
  bool SortSegment(int64_t segment, Entry* buffer, Entry** begins, Entry** ends) const {
    const int64_t count = std::min(kSegment, n_ - segment * kSegment);
    const T* const values = &x_[segment * kSegment];
    for (int64_t window = 0; window <= windows_; ++window) begins[window] = buffer + window * plan_.capacity;
    for (int attempt = 0; attempt < 2; ++attempt) {
      std::copy_n(begins, windows_, ends);
      const bool in_range = x_.step == 1 ? Sort(Vector<const T, Dense>{values}, count, n_, plan_.shift, ends)
                                         : Sort(Vector<const T>{values, x_.step}, count, n_, plan_.shift, ends);
      if (!in_range) return false;
      if (std::equal(ends, ends + windows_, begins + 1, std::less_equal<>())) return true;
      Entry* next = buffer;
      for (int64_t window = 0; window < windows_; ++window) {
        const int64_t size = ends[window] - begins[window];
        begins[window] = std::exchange(next, next + size);
      }
    }
    return false;  // x changed
  }

  // Takes room for each bucket in its window's list. Returns the turn, or 0 if a window has more values than cells.
  int64_t Reserve(int64_t segment, Entry* const* begins, Entry* const* ends) {
    const std::lock_guard lock(mutex_);
    const Turn before = TurnAt(turns_);
    const Turn now = TurnAt(turns_ + 1);
    now.first = static_cast<uint32_t>(segment * kSegment);
    for (int64_t window = 0; window < windows_; ++window) {
      now.ends[window] = before.ends[window] + static_cast<uint32_t>(ends[window] - begins[window]);
      if (now.ends[window] > CellsOf(window)) return 0;
    }
    return ++turns_;
  }

  bool ListSegment(int64_t segment, int slot) {
    auto** const ends = scratch_.At<Entry*>(plan_.buckets, slot);
    auto** const begins = ends + windows_;
    if (!SortSegment(segment, scratch_.At<Entry>(plan_.buffers, slot), begins, ends)) return false;
    const int64_t turn = Reserve(segment, begins, ends);
    if (turn == 0) return false;
    const uint32_t* const listed = TurnAt(turn - 1).ends;
    for (int64_t window = 0; window < windows_; ++window) {
      std::memcpy(ListOf(window) + listed[window], begins[window], (ends[window] - begins[window]) * sizeof(Entry));
    }
    return true;
  }

  bool FillWindow(int64_t window, int slot) const {
    constexpr int64_t kTurnsAhead = 8;
    auto* const cells = scratch_.At<int32_t>(plan_.buffers, slot);
    const Vector<const Entry, Dense> list{ListOf(window)};
    const bool prefetch = machine_.WorthPrefetchingStores(window_cells_ * sizeof(int32_t));
    const int64_t last_prefetch = prefetch ? CellsOf(window) - kLineEntries : 0;
    for (int64_t turn = 1, begin = 0; turn <= segments_; ++turn) {
      PrefetchLine(AddressOf(TurnAt(std::min(turn + kTurnsAhead, segments_)).ends + window));
      const Turn now = TurnAt(turn);
      const int64_t end = now.ends[window];
      (end <= last_prefetch ? Place<true> : Place<false>)(list, begin, end, now.first, cells);
      begin = end;
    }
    T* const y = &y_[window * window_cells_];
    return y_.step == 1 ? Drain(cells, CellsOf(window), y) : Drain(cells, CellsOf(window), Vector<T>{y, y_.step});
  }

  const Windows& plan_;
  const Machine& machine_;
  const Scratch& scratch_;
  const Vector<const T> x_;
  const Vector<T> y_;
  const int64_t n_;
  const int64_t segments_ = CeilDiv(n_, kSegment);
  const int64_t window_cells_ = int64_t{1} << plan_.shift;
  const int64_t windows_ = CeilDiv(n_, window_cells_);
  std::mutex mutex_;
  int64_t turns_ = 0;  // guarded by mutex_
};

}  // namespace

std::optional<Windows> Windows::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kMostValues = int64_t{1} << 30;  // with more, a segment has too few for each window
  constexpr int64_t kWord = sizeof(Entry);
  const int64_t n = p.size();
  if (n > kMostValues) return std::nullopt;
  Windows plan;
  // With few windows, values wait for each other's buckets. With many, the buckets' ends outgrow the first-level cache.
  const int64_t best_windows = machine.caches.first_level / 4 / kCacheLine;
  plan.shift = std::min(CeilLog2(CeilDiv(n, best_windows)), kHalfBits);
  const int64_t windows = CeilDiv(n, int64_t{1} << plan.shift);
  const int64_t segments = CeilDiv(n, kSegment);
  // Chance seldom adds more to the mean. An odd number of lines spreads the buckets over the sets of a cache.
  const int64_t mean = (std::min(n, kSegment) << plan.shift) / n;
  plan.capacity = (CeilDiv(mean + mean / 4 + 2 * kLineEntries, kLineEntries) | 1) * kLineEntries;
  // Values that land in one window wait for each other, and are sorted twice.
  const double steps = p.spread == Spread::kFar ? 5.5 : 11;
  const double work = n * steps * machine.costs.step + PassesTime(p, machine, 2 + 2.0 * kWord / p.x.width);
  plan.team = TeamFor(work / 3, machine, budget).Limit(segments);  // it is woken three times
  plan.time = TimeOf(work, plan.team, machine, segments);
  if (p.y.step() != 1) plan.entries = plan.scratch.Add(n * kWord);
  plan.turns = plan.scratch.Add((segments + 1) * (windows + 1) * kWord);
  plan.buckets = plan.scratch.Add((2 * windows + 1) * int64_t{sizeof(Entry*)}, plan.team.count());
  // The last bucket may run on for a whole segment.
  plan.buffers = plan.scratch.Add((windows * plan.capacity + std::min(n, kSegment)) * kWord, plan.team.count());
  return plan;
}

bool Windows::Run(const Problem& p, const Workspace& workspace) const {
  return VisitVectors(p, [&](auto x, auto y) { return Inversion(*this, workspace, x, y, p.size()).Invert(); });
}

}  // namespace aicpu::lib_impl::invert_permutation
