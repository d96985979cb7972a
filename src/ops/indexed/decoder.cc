#include "ops/indexed/decoder.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/decoder.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<int64_t> kD;
using V = hn::Vec<decltype(kD)>;

HWY_MAYBE_UNUSED V LoadIndices(const int64_t* indices) { return hn::LoadU(kD, indices); }
HWY_MAYBE_UNUSED V LoadIndices(const int32_t* indices) {
  return hn::PromoteTo(kD, hn::LoadU(hn::Rebind<int32_t, decltype(kD)>(), indices));
}

// offsets[i] = row * stride + bases[i], with the row that indices[i] picks after `first_row`. False if one is out of
// range.
template <typename Index>
bool Decode(const Index* indices, int64_t count, IndexRange range, int64_t first_row, int64_t stride,
            const int64_t* bases, int64_t* offsets) {
  int64_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  if ((range.length | Magnitude(stride)) <= INT32_MAX) {  // vectors multiply only 32 bits
    const hn::Repartition<int32_t, decltype(kD)> halves;
    const int64_t lanes = hn::Lanes(kD);
    const V first = hn::Set(kD, first_row);
    const V wrap = hn::Set(kD, range.wrap);
    const V last = hn::Set(kD, range.length - 1);
    const auto strides = hn::Set(halves, static_cast<int32_t>(stride));
    V signs = hn::Zero(kD);  // negative where a row is outside [0, last]
    HWY_UNROLL(4)
    for (; i + lanes <= count; i += lanes) {
      const V index = hn::Sub(LoadIndices(indices + i), first);
      const V row = hn::Add(index, hn::IfThenElseZero(hn::Lt(index, hn::Zero(kD)), wrap));
      signs = hn::Or(signs, hn::Or(row, hn::Sub(last, row)));
      const V offset = hn::MulEven(hn::BitCast(halves, row), strides);
      hn::Store(hn::Add(offset, hn::Load(kD, bases + i)), kD, offsets + i);
    }
    if (!hn::AllFalse(kD, hn::Lt(signs, hn::Zero(kD)))) return false;
  }
#endif
  for (; i < count; ++i) {
    const int64_t row = range.RowOf(static_cast<int64_t>(static_cast<uint64_t>(indices[i]) - first_row));
    if (!range.HasRow(row)) return false;
    offsets[i] = row * stride + bases[i];
  }
  return true;
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

void IndexDecoder::Aim(const BlockShape& indices, const BlockShape& bases, int64_t row_step) {
  // Indices that must be loaded anyway are widened on the way. That also prefetches those which lie far apart.
  const bool in_runs = Magnitude(indices.loops.innermost().step[0]) <= 1;
  const bool usable = (index_type_ == DT_INT64 && in_runs) || (index_type_ == DT_INT32 && indices.IsContiguous());
  reader_.Aim(indices, usable ? std::nullopt : std::optional(Mover::Widening(index_type_)));
  bases.Tabulate(buffers_.bases);
  row_step_ = row_step;
  decoded_ = nullptr;
}

const int64_t* IndexDecoder::Decode(const char* first, int64_t count) {
  int64_t* const offsets = buffers_.offsets.data();
  if (first == decoded_ && count <= decoded_count_) return offsets;
  const bool in_range = Read(first, count).Visit([&](const auto* typed) {
    using Index = std::decay_t<decltype(*typed)>;
    return AICPU_ACTIVE(Decode<Index>)(typed, count, range_, first_row_, row_step_, buffers_.bases.data(), offsets);
  });
  decoded_ = in_range ? first : nullptr;
  decoded_count_ = count;
  return in_range ? offsets : nullptr;
}

}  // namespace aicpu::lib_impl::scatter
#endif
