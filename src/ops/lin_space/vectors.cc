#include "ops/lin_space/strategies.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::lin_space {
namespace {

// Shards begin at multiples of this many values, and the buffer holds as many.
constexpr int64_t kBlock = 1024;

void Fill(const Problem& p, int64_t first, int64_t count, char* out, Stores stores) {
  const DataType dtype = p.output.dtype;
  if (kHalfTypes.Has(dtype)) return FillHalves(std::get<FloatRamp<float>>(p.ramp), dtype, first, count, out, stores);
  std::visit([&](const auto& ramp) { ramp.Fill(first, count, out, stores); }, p.ramp);
}

void FillThroughBuffer(const Problem& p, const Machine& machine, Shard shard) {
  const Operand& output = p.output;
  const Mover mover = Mover::Copying(output.width, machine);
  alignas(kCacheLine) char buffer[kBlock * sizeof(double)];
  for (int64_t first = shard.begin; first < shard.end; first += kBlock) {
    const Loop<2> block{std::min(kBlock, shard.end - first), {{output.step(), 1}}};
    Fill(p, first, block.size, buffer, Stores::kCached);
    mover.Move(output.as<char>() + first * output.step() * output.width, buffer, /*outer=*/{1, {}}, block);
  }
}

}  // namespace

std::optional<Vectors> Vectors::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr double kSetUpSteps = 60;
  const Operand& output = p.output;
  const bool floats = output.dtype == DT_FLOAT || output.dtype == DT_DOUBLE;
  const double steps_per_value = (floats ? 0.1 : 0.2) + (output.dense() ? 0 : 0.7);
  const double work =
      (kSetUpSteps + steps_per_value * p.count) * machine.costs.step + machine.PassTime(output.bytes, output.bytes);
  Vectors plan;
  plan.team = TeamFor(work, machine, budget);
  if (floats && output.dense()) plan.streaming = {machine, plan.team, 0, output.bytes};
  plan.streams = plan.streaming.any();
  plan.time = TimeOf(work, plan.team, machine);
  return plan;
}

void Vectors::Run(const Problem& p, const Workspace& workspace) const {
  const Machine& machine = workspace.machine;
  const Stores cached = p.output.bytes > machine.caches.own ? Stores::kPrefetched : Stores::kCached;
  streaming.For(team, p.count, kBlock, [&](Shard shard, bool stream) {
    if (!p.output.dense()) return FillThroughBuffer(p, machine, shard);
    char* const out = p.output.as<char>() + shard.begin * p.output.width;
    Fill(p, shard.begin, shard.size(), out, stream ? Stores::kStreamed : cached);
  });
}

}  // namespace aicpu::lib_impl::lin_space
