#include "ops/indexed/block_reader.h"

#include <cstring>

#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter {
namespace {

template <int kWidth>
void LoadByTable(void* to, const char* from, const int64_t* offsets, int64_t count, int64_t ahead_bytes) {
  const auto prefetch = [=](int64_t k) __attribute__((always_inline)) {
    PrefetchLine(AddressOf(from + offsets[k] * kWidth) + ahead_bytes);
  };
  StepAndPrefetch<4>(0, count, prefetch, [=](int64_t k) {
    std::memcpy(static_cast<char*>(to) + k * kWidth, from + offsets[k] * kWidth, kWidth);
    return true;
  });
}

}  // namespace

void BlockShape::Tabulate(BlockTable& offsets) const {
  const auto [length, step] = loops.innermost();
  for (int64_t k = 0; k < length; ++k) offsets[k] = k * step[0];
  int64_t filled = length;
  for (int level = loops.depth() - 2; level >= 0; --level) {
    const int64_t inner = filled;
    const int64_t outer_step = loops[level].step[0];
    filled *= loops[level].size;
    for (int64_t k = inner; k < filled; ++k) offsets[k] = offsets[k - inner] + outer_step;
  }
}

void BlockReader::Aim(const BlockShape& shape, std::optional<Mover> conversion) {
  constexpr int64_t kLeastRun = 16;  // to repay a call of its own
  const LoopNest<1>& loops = shape.loops;
  const auto [length, step] = loops.innermost();
  const bool has_runs = loops.depth() == 1 || (loops.depth() == 2 && length >= kLeastRun);
  converts_ = conversion.has_value();
  load_ = conversion.value_or(copy_);
  way_ = !converts_ && shape.IsContiguous() ? Way::kInPlace : has_runs ? Way::kByRuns : Way::kByTable;
  if (way_ == Way::kByTable) shape.Tabulate(buffers_.offsets);
  outer_ = {loops.next_to_innermost().size, {{length, loops.next_to_innermost().step[0]}}};
  inner_ = {length, {{1, step[0]}}};
  ahead_bytes_ = shape.ahead * width_;
  prefetch_pitch_ = way_ == Way::kByTable ? 0 : step[0] * width_;
  loaded_ = nullptr;
}

void BlockReader::Load(const char* first, int64_t count) {
  loaded_ = first;
  loaded_count_ = count;
  if (way_ == Way::kByRuns) {
    if (count <= inner_.size) return load_.Move(&buffers_.loaded, first, {1, {}}, {count, inner_.step});
    const int64_t runs = count == outer_.size * inner_.size ? outer_.size : count / inner_.size;
    return load_.Move(&buffers_.loaded, first, {runs, outer_.step}, inner_);
  }
  static constexpr decltype(&LoadByTable<1>) kLoads[] = {LoadByTable<1>, LoadByTable<2>, LoadByTable<4>, LoadByTable<8>,
                                                         LoadByTable<16>};
  BlockTable* const gathered = converts_ ? &buffers_.unconverted : &buffers_.loaded;
  kLoads[CeilLog2(width_)](gathered, first, buffers_.offsets.data(), count, ahead_bytes_);
  if (converts_) load_.Move(&buffers_.loaded, gathered, count);
}

}  // namespace aicpu::lib_impl::scatter
