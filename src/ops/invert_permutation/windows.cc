// x is cut into segments, and y into windows, each of 2^16 elements. So a value and its position fit in four bytes
// once it is known which segment they come from and which window they go to.
#include <numeric>

#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

constexpr int64_t kWindowCells = int64_t{1} << 16;  // a segment has as many values

// A value of x, as the place in y that it names.
struct Value {
  uint16_t cell;
  uint16_t window;
};

struct Entry {
  uint16_t cell;      // in the window
  uint16_t position;  // in the segment
};

constexpr int kBatch = kCacheLine / sizeof(Entry);

// Writes both fields of a Value or an Entry with one store.
template <typename Pair>
void Write(Pair* pair, uint32_t bits) {
  std::memcpy(pair, &bits, sizeof(bits));
}

// Copies the values, and counts those of each window. Meanwhile it prefetches where their entries will go. False if a
// value is outside [0, n).
template <typename T, typename Step>
[[gnu::noinline]] bool Count(Vector<const T, Step> x, int64_t count, uint64_t n, Value* values, uint32_t* counts,
                             const Entry* entries) {
  const auto prefetch = [=](int64_t i) __attribute__((always_inline)) {
    for (size_t k = 0; k < kBatch; k += kCacheLine / sizeof(T))
      PrefetchLine(x.AddressAt(i + k + kReadAhead / sizeof(T)));
    PrefetchLineFar(AddressOf(entries + i));
  };
  const int64_t counted = StepAndPrefetch<kBatch>(0, count, prefetch, [=](int64_t i) {
    const uint64_t value = x[i];
    if (value >= n) return false;
    Write(values + i, static_cast<uint32_t>(value));
    ++counts[value / kWindowCells];
    return true;
  });
  return counted == count;
}

// Writes an entry for each value, at the fill of its window.
[[gnu::noinline]] void Sort(const Value* values, int64_t count, uint32_t* fills, Entry* entries) {
  const auto prefetch = [=](int64_t i) __attribute__((always_inline)) { PrefetchLine(AddressOf(values + i) + kKiB); };
  StepAndPrefetch<kBatch>(0, count, prefetch, [=](int64_t i) {
    const uint32_t bits = values[i].cell + static_cast<uint32_t>(i * kWindowCells);
    Write(entries + fills[values[i].window]++, bits);
    return true;
  });
}

// Places one segment's entries in a window's cells. `first` is the position of that segment in x. Meanwhile it
// prefetches as many entries from `later` on, and as many cells of y from `y_ahead` on.
template <bool kPrefetchCells, typename T>
[[gnu::noinline]] void Place(const Entry* entries, int64_t count, int32_t first, int32_t* cells, uintptr_t later,
                             uintptr_t y_ahead) {
  const auto prefetch = [=](int64_t i) __attribute__((always_inline)) {
    PrefetchLineFar(later + i * sizeof(Entry));
    for (size_t byte = 0; byte < kBatch * sizeof(T); byte += kCacheLine)
      PrefetchLineFar(y_ahead + i * sizeof(T) + byte);
  };
  prefetch(count);
  prefetch(RoundDown(count, kBatch));
  StepAndPrefetch<kBatch>(0, count, prefetch, [=](int64_t i) {
    if (kPrefetchCells) PrefetchLine(AddressOf(cells + entries[i + kBatch].cell));
    cells[entries[i].cell] = first + entries[i].position;
    return true;
  });
}

template <typename T>
class Inversion {
 public:
  Inversion(const Windows& plan, const Workspace& workspace, Vector<const T> x, Vector<T> y, int64_t n)
      : plan_(plan), machine_(workspace.machine), scratch_(workspace.scratch), x_(x), y_(y), n_(n) {}

  bool Invert() const {
    return plan_.team.AllUnits(windows_, [&](int64_t segment, int slot) { return SortSegment(segment, slot); }) &&
           plan_.team.AllUnits(windows_, [&](int64_t window, int slot) { return FillWindow(window, slot); });
  }

 private:
  int64_t SizeOf(int64_t part) const { return std::min(kWindowCells, n_ - part * kWindowCells); }
  Entry* EntriesOf(int64_t segment) const { return scratch_.At<Entry>(plan_.entries) + segment * kWindowCells; }
  uint32_t* StartsOf(int64_t segment) const { return scratch_.At<uint32_t>(plan_.starts) + segment * (windows_ + 1); }

  bool SortSegment(int64_t segment, int slot) const {
    auto* const values = scratch_.At<Value>(plan_.buffers, slot);
    auto* const fills = scratch_.At<uint32_t>(plan_.fills, slot);
    uint32_t* const starts = StartsOf(segment);
    std::fill_n(fills, windows_, 0);
    const Vector<const T> x{&x_[segment * kWindowCells], x_.step};
    const bool in_range = WithKnownSteps(x, Vector<Value>{values, 1}, [&](auto from, auto to) {
      return Count(from, SizeOf(segment), n_, to.data, fills, EntriesOf(segment));
    });
    if (!in_range) return false;
    starts[0] = 0;
    std::partial_sum(fills, fills + windows_, starts + 1);
    std::copy_n(starts, windows_, fills);
    Sort(values, SizeOf(segment), fills, EntriesOf(segment));
    return true;
  }

  bool FillWindow(int64_t window, int slot) const {
    constexpr int64_t kSegmentsAhead = 4;
    auto* const cells = scratch_.At<int32_t>(plan_.buffers, slot);
    const Vector<T> y{&y_[window * kWindowCells], y_.step};
    const auto place = machine_.store_misses_queue_up ? Place<true, T> : Place<false, T>;
    std::memset(cells, kHole, SizeOf(window) * sizeof(int32_t));
    for (int64_t segment = 0, placed = 0; segment < windows_; ++segment) {
      const uint32_t* const start = StartsOf(segment) + window;
      const int64_t later = std::min(segment + kSegmentsAhead, windows_ - 1);
      PrefetchLine(AddressOf(StartsOf(std::min(later + kSegmentsAhead, windows_ - 1)) + window));
      place(EntriesOf(segment) + start[0], start[1] - start[0], static_cast<int32_t>(segment * kWindowCells), cells,
            AddressOf(EntriesOf(later) + StartsOf(later)[window]), y.AddressAt(placed));
      placed += start[1] - start[0];
    }
    return Merge({cells, cells, cells}, SizeOf(window), y);
  }

  const Windows& plan_;
  const Machine& machine_;
  const Scratch& scratch_;
  const Vector<const T> x_;
  const Vector<T> y_;
  const int64_t n_;
  const int64_t windows_ = CeilDiv(n_, kWindowCells);  // there are as many segments
};

}  // namespace

std::optional<Windows> Windows::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kMostValues = int64_t{1} << 30;  // with more, a segment has too few for each window
  constexpr int64_t kWord = sizeof(uint32_t);
  if (p.size() > kMostValues) return std::nullopt;
  const int64_t windows = CeilDiv(p.size(), kWindowCells);
  // Values that land in one window wait for each other's counts.
  const double steps = p.spread == Spread::kFar ? 7.5 : 10;
  const double work = p.size() * steps * machine.costs.step + PassesTime(p, machine, 2 + 2.0 * kWord / p.x.width);
  Windows plan;
  plan.team = TeamFor(work / 2, machine, budget).Limit(windows);  // it is woken twice
  plan.time = TimeOf(work, plan.team, machine, windows);
  plan.entries = plan.scratch.Add(p.size() * kWord + 2 * kCacheLine);  // Place reads past the last, to prefetch
  plan.starts = plan.scratch.Add((windows + 1) * windows * kWord);
  plan.fills = plan.scratch.Add(windows * kWord, plan.team.count());
  plan.buffers = plan.scratch.Add(kWindowCells * kWord, plan.team.count());
  return plan;
}

bool Windows::Run(const Problem& p, const Workspace& workspace) const {
  return VisitVectors(p, [&](auto x, auto y) { return Inversion(*this, workspace, x, y, p.size()).Invert(); });
}

}  // namespace aicpu::lib_impl::invert_permutation
