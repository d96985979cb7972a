#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>

#include "ops/repeat_interleave/strategies.h"
#include "simd/elements.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/repeat_interleave/replay.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint8_t> kD;
constexpr int64_t kVector = hn::MaxLanes(kD);

// The shuffles that turn a piece of a row into its runs.
class Recording {
 public:
  // Records up to `most_bytes` of the output from `place` on, and moves `place` past them.
  template <typename Count>
  void Record(const Problem& p, const Count* counts, int64_t step, int64_t most_bytes, Start& place) {
    const int64_t slice_bytes = p.slice_bytes;
    const int64_t period = p.period;
    const int64_t limit = std::min(most_bytes, RoundDown(Replay::kMaxOutputBytes, slice_bytes));
    const int64_t load_bytes = RoundDown(kLoadedBytes, slice_bytes);
    const int64_t stride = RoundDown(kVector, slice_bytes);
    for (int64_t i = 0, byte = 0; i < kVector; ++i, byte = byte + 1 == slice_bytes ? 0 : byte + 1) sources_[i] = byte;
    const auto first_slice = hn::LoadU(kD, sources_);
    const auto next_slice = hn::Set(kD, static_cast<uint8_t>(slice_bytes));

    int64_t position = place.position;
    int64_t in = 0, out = 0, run_begin = 0;
    int64_t skip = place.skip;
    Move* move = moves_;
    while (out < limit && in + kLoadedBytes <= Replay::kMaxInputBytes) {
      const int64_t load = in, begin = out;
      for (auto sources = first_slice; in < load + load_bytes && out < limit; in += slice_bytes) {
        run_begin = out - skip;
        const int64_t run_end = run_begin + counts[position * step] * slice_bytes;
        hn::StoreU(sources, kD, sources_ + out);
        hn::StoreU(sources, kD, sources_ + out + stride);
        for (out += 2 * stride; out < std::min(run_end, limit); out += stride) hn::StoreU(sources, kD, sources_ + out);
        out = run_end;
        skip = 0;
        position = position + 1 == period ? 0 : position + 1;
        sources = hn::Add(sources, next_slice);
      }
      // Most loads need two moves or fewer, and those take no branch.
      const int64_t moves = CeilDiv(std::min(out, limit) - begin, kVector);
      const auto move_at = [&](int64_t i) {
        return Move{static_cast<uint16_t>(load), static_cast<uint16_t>(begin + i * kVector)};
      };
      move[0] = move_at(0);
      move[1] = move_at(1);
      for (int64_t i = 2; i < moves; ++i) move[i] = move_at(i);
      move += moves;
    }
    const int64_t next = place.slice + in / slice_bytes;
    place = out <= limit ? Start{next, position, 0}
                         : Start{next - 1, (position == 0 ? period : position) - 1, limit - run_begin};
    out_bytes_ = std::min(out, limit);
    hn::StoreU(hn::Zero(kD), kD, sources_ + out_bytes_);
    in_bytes_ = move == moves_ ? 0 : move[-1].in + kLoadedBytes;
    for (end_ = move; move != moves_ && move[-1].out + kVector > out_bytes_;) --move;
    last_ = move;
  }

  // Play reads and writes exactly so many bytes.
  int64_t in_bytes() const { return in_bytes_; }
  int64_t out_bytes() const { return out_bytes_; }

  void Play(const char* input, char* output, int64_t ahead) const {
    const auto* const in = reinterpret_cast<const uint8_t*>(input);
    auto* const out = reinterpret_cast<uint8_t*>(output);
    const auto shuffled = [&](size_t from, size_t to) HWY_ATTR {
      return hn::TableLookupBytes(hn::LoadDup128(kD, in + from), hn::LoadU(kD, sources_ + to));
    };
    const Move* const last = last_;
    HWY_UNROLL(2)
    for (const Move* move = moves_; move != last; ++move) {
      const size_t to = move->out;
      PrefetchLine(AddressOf(out + to) + ahead);
      hn::StoreU(shuffled(move->in, to), kD, out + to);
    }
    if (last == end_) return;
    // What follows the piece may have been written already, or be another thread's.
    uint8_t tail[2 * kVector];
    for (const Move* move = last; move != end_; ++move) {
      hn::StoreU(shuffled(move->in, move->out), kD, tail + (move->out - last->out));
    }
    std::memcpy(out + last->out, tail, out_bytes_ - last->out);
  }

 private:
  // One shuffle: the offsets of its load and of its store.
  struct Move {
    uint16_t in;
    uint16_t out;
  };

  int64_t in_bytes_;
  int64_t out_bytes_;
  const Move* last_;  // from here on, a whole vector would not fit
  const Move* end_;
  Move moves_[Replay::kMaxInputBytes / (kLoadedBytes / 2) + Replay::kMaxOutputBytes / kVector + 2];
  uint8_t sources_[Replay::kMaxOutputBytes + 2 * kVector];  // for each byte of output, its place among the loaded bytes
};

static_assert(sizeof(Recording) <= Replay::kRecordingBytes);

// `count` rows of `periods` periods each, from the period `first` on.
struct Rows {
  int64_t first;
  int64_t periods;
  int64_t count;
};

// Writes the copies [part.begin, part.end) of each row. `place` is where those begin.
void ReplayRows(const Replay& plan, const Problem& p, const Workspace& workspace, Rows rows, Shard part, Start place) {
  Recording& recording = *new (workspace.scratch.At(plan.recording, part.slot)) Recording;
  char* const x_buffer = workspace.scratch.At(plan.x_buffer, part.slot);
  char* const y_buffer = workspace.scratch.At(plan.y_buffer, part.slot);
  const Elements x(p.x, workspace.machine);
  const Elements y(p.y, workspace.machine);
  const Indices counts = p.counts();
  for (int64_t done = part.begin * p.slice_bytes; done < part.end * p.slice_bytes;) {
    const int64_t first_slice = place.slice;
    counts.Visit([&](const auto* typed)
                     HWY_ATTR { recording.Record(p, typed, counts.step(), part.end * p.slice_bytes - done, place); });
    const int64_t loaded = recording.in_bytes();
    const int64_t written = recording.out_bytes();
    for (int64_t row = 0; row < rows.count && written > 0; ++row) {
      const int64_t period = rows.first + row * rows.periods;
      const int64_t from = (period * p.period + first_slice) * p.slice_bytes;
      const int64_t to = period * p.copies_per_period * p.slice_bytes + done;
      // The last loads would pass the end of x.
      const int64_t read = std::min(loaded, p.x.bytes - from);
      const char* in = x.ReadBytes(from, read, x_buffer);
      if (read < loaded && in != x_buffer) in = static_cast<char*>(std::memcpy(x_buffer, in, read));
      char* const out = y.FindBytes(to, written);
      recording.Play(in, out != nullptr ? out : y_buffer, out != nullptr ? kWriteAhead : 0);
      if (out == nullptr) y.StoreBytes(to, written, y_buffer);
    }
    done += written;
  }
}

void ReplayShard(const Replay& plan, const Problem& p, const Workspace& workspace, Shard shard) {
  if (plan.cuts_periods) {
    return ReplayRows(plan, p, workspace, {0, 1, p.periods()}, shard, p.Locate(shard.begin * p.slice_bytes));
  }
  // Short periods go several to a row. A longer row takes longer to record, and a shorter one is begun more often.
  const auto best_slices = static_cast<int64_t>(4 * std::sqrt(static_cast<double>(shard.size() * p.period)));
  const int64_t fitting = Replay::kMaxInputBytes / 2 / (std::max(p.period, p.copies_per_period) * p.slice_bytes);
  const int64_t periods = std::clamp<int64_t>(std::min(best_slices / p.period, fitting), 1, shard.size());
  const int64_t rest = shard.size() % periods;
  for (const Rows rows : {Rows{shard.begin, periods, shard.size() / periods}, Rows{shard.end - rest, rest, 1}}) {
    ReplayRows(plan, p, workspace, rows, {0, rows.periods * p.copies_per_period, shard.slot}, {});
  }
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

std::optional<Replay> Replay::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (machine.isa == Isa::kBaseline || p.slice_bytes > kLoadedBytes || p.period == 1) return std::nullopt;
  // A recording takes about twice as long as its runs would one by one. Short periods are recorded several at a time.
  const double recorded = std::min<double>(p.slices, std::max<double>(p.period, 4 * std::sqrt(p.slices)));
  const double steps_to_play = p.x.bytes / 6.0 + p.y.bytes / 24.0;
  const double steps = 750 + 12 * recorded + steps_to_play * (1 + recorded / p.slices) + p.StepsForViews();
  const int64_t bytes = p.x.bytes + p.y.bytes;
  const double work = steps * machine.costs.step + machine.PassTime(bytes, bytes);
  Replay plan;
  plan.team = TeamFor(work, machine, budget);
  plan.time = TimeOf(work, plan.team, machine);

  // Each shard makes its own recordings, so it should have either many periods, or copies that no other has.
  constexpr int64_t kPeriodsPerShard = 64;
  const int threads = plan.team.count();
  const int64_t copies_per_shard = kMaxOutputBytes / p.slice_bytes;
  plan.cuts_periods = p.copies_per_period / (copies_per_shard / kPeriodsPerShard) > p.periods();
  plan.grain = plan.cuts_periods ? std::min(copies_per_shard, CeilDiv(p.copies_per_period, threads))
                                 : std::min(kPeriodsPerShard, CeilDiv(p.periods(), threads));
  plan.recording = plan.scratch.Add(kRecordingBytes, threads);
  plan.x_buffer = plan.scratch.Add(kMaxInputBytes, threads);
  if (!p.y.dense()) plan.y_buffer = plan.scratch.Add(kMaxOutputBytes, threads);
  return plan;
}

void Replay::Run(const Problem& p, const Workspace& workspace) const {
  team.For(cuts_periods ? p.copies_per_period : p.periods(), grain, [&](Shard shard) {
    AICPU_ACTIVE_FULL(ReplayShard)(*this, p, workspace, shard);
  });
}

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
