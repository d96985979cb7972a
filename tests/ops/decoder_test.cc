// IndexDecoder, which turns blocks of indices into checked offsets.
#include "ops/indexed/decoder.h"

#include "support/harness.h"

namespace aicpu::test {
namespace {

using lib_impl::scatter::BlockShape;
using lib_impl::scatter::IndexDecoder;
using lib_impl::scatter::IndexRange;

// A block of `runs` runs of `length` positions.
BlockShape BlockOf(int64_t runs, int64_t run_step, int64_t length, int64_t step) {
  BlockShape shape;
  shape.loops.AddInnermost({runs, {{run_step}}});
  shape.loops.AddInnermost({length, {{step}}});
  return shape;
}

class Decoder : public testing::Test {
 protected:
  // The offsets of the indices in `block`, or nothing if one is refused.
  std::optional<Dims> Decode(const Value& indices, IndexRange range, const BlockShape& block, const BlockShape& bases,
                             int64_t row_step) {
    IndexDecoder decoder(indices.dtype, range, lib_impl::ThisMachine(), *buffers_);
    decoder.Aim(block, bases, row_step);
    const int64_t* offsets = decoder.Decode(reinterpret_cast<const char*>(indices.bytes.data()), block.loops.size());
    if (offsets == nullptr) return std::nullopt;
    return Dims(offsets, offsets + block.loops.size());
  }

  // The rows that some dense indices pick.
  std::optional<Dims> Rows(const Value& indices, IndexRange range) {
    return Decode(indices, range, BlockOf(1, 0, indices.size(), 1), BlockOf(1, 0, indices.size(), 0), 1);
  }

  std::unique_ptr<IndexDecoder::Buffers> buffers_ = std::make_unique<IndexDecoder::Buffers>();
};

TEST_F(Decoder, AddsEachRowToItsBaseInAnyDtypeAndLayout) {
  constexpr int64_t kLength = 100;
  Random random(5);
  for (int i = 0; i < 300; ++i) {
    const DataType dtype = random.Pick(kIntegerTypes);
    const int64_t runs = random.Size(9), length = random.Size(50), step = random.Between(0, 3);
    const int64_t run_step = random.Pick<int64_t>({0, length * step, length * step + 5});
    // The last of these is past what the vectors can multiply.
    const auto row_step = random.Pick<int64_t>({1, 7, -3, int64_t{1} << 33});
    const bool is_signed = IsOneOf(dtype, {DT_INT8, DT_INT16, DT_INT32, DT_INT64});
    Value indices(dtype, {runs * (run_step + 1) + length * step});
    for (int64_t k = 0; k < indices.size(); ++k)
      indices.SetInt(k, random.Between(is_signed ? -kLength : 0, kLength - 1));

    Dims expected;
    for (int64_t run = 0; run < runs; ++run) {
      for (int64_t k = 0; k < length; ++k) {
        expected.push_back((indices.Int(run * run_step + k * step) + kLength) % kLength * row_step + run * 1000 +
                           k * 2);
      }
    }
    ASSERT_EQ(Decode(indices, {kLength, kLength}, BlockOf(runs, run_step, length, step), BlockOf(runs, 1000, length, 2),
                     row_step),
              expected);
  }
}

TEST_F(Decoder, RefusesABadIndexAtAnyPosition) {
  for (int64_t position = 0; position < 37; ++position) {
    const auto with = [&](DataType dtype, int64_t index) {
      Value indices(dtype, {37});
      indices.SetInt(position, index);
      return indices;
    };
    for (int64_t bad : {int64_t{5}, int64_t{-6}, int64_t{1} << 32, INT64_MAX, INT64_MIN}) {
      EXPECT_FALSE(Rows(with(DT_INT64, bad), {5, 5})) << bad;
    }
    EXPECT_FALSE(Rows(with(DT_INT32, INT32_MIN), {5, 5}));
    EXPECT_FALSE(Rows(with(DT_UINT64, -1), {5, 5})) << "2^64 - 1 is not -1";
    EXPECT_FALSE(Rows(with(DT_INT32, -1), {5, /*wrap=*/0}));
    EXPECT_EQ(Rows(with(DT_INT32, -1), {5, 5}).value_or(Dims(37))[position], 4);
  }
}

TEST_F(Decoder, KeepsABlocksOffsetsOnlyWhileTheyHold) {
  const int64_t indices[] = {1, 2, 3, 9};
  const auto* const first = reinterpret_cast<const char*>(indices);
  IndexDecoder decoder(DT_INT64, {5, 5}, lib_impl::ThisMachine(), *buffers_);
  decoder.Aim(BlockOf(1, 0, 4, 1), BlockOf(1, 0, 4, 0), 1);
  EXPECT_EQ(decoder.Decode(first, 2)[1], 2);
  EXPECT_EQ(decoder.Decode(first, 3)[2], 3);
  EXPECT_EQ(decoder.Decode(first, 4), nullptr);
  EXPECT_EQ(decoder.Decode(first, 4), nullptr);
  EXPECT_EQ(decoder.Decode(first, 2)[1], 2);
  decoder.Aim(BlockOf(1, 0, 4, 1), BlockOf(1, 0, 4, 0), 10);
  EXPECT_EQ(decoder.Decode(first, 2)[1], 20);
}

}  // namespace
}  // namespace aicpu::test
