#include "ops/scatter_elements/block_reader.h"

#include <cstring>

#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

template <int kWidth>
void Gather(char* to, const char* from, const int64_t* table, int64_t count, int64_t ahead) {
  const auto prefetch = [=](int64_t k) __attribute__((always_inline)) {
    PrefetchLine(AddressOf(from + table[k] * kWidth) + ahead);
  };
  StepAndPrefetch<4>(0, count, prefetch, [=](int64_t k) {
    std::memcpy(to + k * kWidth, from + table[k] * kWidth, kWidth);
    return true;
  });
}

}  // namespace

void Tabulate(const LoopNest<1>& nest, int64_t* table) {
  const auto [length, step] = nest.innermost();
  for (int64_t k = 0; k < length; ++k) table[k] = k * step[0];
  int64_t filled = length;
  for (int level = nest.depth() - 2; level >= 0; --level) {
    const int64_t inner = filled;
    const int64_t outer_step = nest[level].step[0];
    filled *= nest[level].size;
    for (int64_t k = inner; k < filled; ++k) table[k] = table[k - inner] + outer_step;
  }
}

void BlockReader::Aim(const LoopNest<1>& block, int64_t width, const Mover& load, bool converts, int64_t ahead) {
  constexpr int64_t kLeastRun = 16;  // to repay a call of its own
  const auto [length, step] = block.innermost();
  const bool has_runs = block.depth() == 1 || (block.depth() == 2 && length >= kLeastRun);
  way_ = !converts && IsContiguous(block) ? Way::kInPlace : has_runs ? Way::kByRuns : Way::kByTable;
  if (way_ == Way::kByTable) Tabulate(block, table_);
  load_ = &load;
  converts_ = converts;
  width_ = width;
  outer_ = {block.next_to_innermost().size, {{length, block.next_to_innermost().step[0]}}};
  inner_ = {length, {{1, step[0]}}};
  ahead_ = ahead * width;
  prefetch_step_ = way_ == Way::kByTable ? 0 : step[0] * width;
  loaded_ = nullptr;
}

void BlockReader::Load(const char* first, int64_t count) {
  loaded_ = first;
  loaded_count_ = count;
  if (way_ == Way::kByRuns) {
    if (outer_.size == 1 || count <= inner_.size) return load_->Move(buffer_, first, {1, {}}, {count, inner_.step});
    const int64_t runs = count == outer_.size * inner_.size ? outer_.size : count / inner_.size;
    return load_->Move(buffer_, first, {runs, outer_.step}, inner_);
  }
  static constexpr decltype(&Gather<1>) kGathers[] = {Gather<1>, Gather<2>, Gather<4>, Gather<8>, Gather<16>};
  kGathers[CeilLog2(width_)](converts_ ? static_cast<char*>(spare_) : buffer_, first, table_, count, ahead_);
  if (converts_) load_->Move(buffer_, spare_, count);
}

}  // namespace aicpu::lib_impl::scatter_elements
