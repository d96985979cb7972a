// Random valid calls give the reference's bits.
#include <cstdlib>

#include "support/generators.h"
#include "support/harness.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

class Properties : public testing::TestWithParam<std::string> {};

TEST_P(Properties, RandomCallsMatchTheReference) {
  Random random(1);
  for (int i = 0; i < 500 && !HasFailure(); ++i) {
    ExpectMatchesReference(AnyCase(random, GetParam(), i % 25 == 0 ? 200000 : i % 2 == 0 ? 5000 : 100));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Properties, testing::ValuesIn(kOps), [](const auto& param) { return param.param; });

TEST(ScatterProperties, EveryDtypeAndReductionInEachKindOfLoop) {
  Random random(2);
  for (const std::string& reduction : kReductions) {
    for (DataType dtype : TypesFor(reduction)) {
      ExpectMatchesReference(MakeScatter(random, {{4}, {9}, 0}, dtype, reduction));
      ExpectMatchesReference(MakeScatter(random, {{3, 40, 5}, {3, 33, 5}, 1, Pattern::kDistinct}, dtype, reduction));
      ExpectMatchesReference(MakeScatter(random, {{30, 45}, {100, 45}, 0, Pattern::kRowConstant}, dtype, reduction));
    }
  }
}

// Large enough for several tiles, so that each kind of dim gets cut.
TEST(ScatterProperties, TensorsThatDifferInEveryDim) {
  Random random(8);
  for (int i = 0; i < 120 && !HasFailure(); ++i) {
    const int64_t rank = random.Between(2, 5);
    ScatterShape shape{random.Shape(rank, 60000), {}, random.Between(0, rank - 1)};
    shape.updates.emplace();
    for (int64_t dim : shape.data) {
      shape.indices.push_back(random.OneIn(2) ? dim : random.Between(1, dim));
      shape.updates->push_back(shape.indices.back() + (random.OneIn(4) ? 1 : 0));
    }
    ExpectMatchesReference(
        MakeScatter(random, shape, random.Pick<DataType>({DT_FLOAT16, DT_INT8, DT_COMPLEX128}), "add"));
  }
}

TEST(RepeatProperties, EverySliceLengthAroundTheVectorLoops) {
  Random random(3);
  for (int64_t bytes = 1; bytes <= 260; bytes += bytes < 70 ? 1 : 7) {
    for (bool varying : {false, true}) {
      const int64_t slices = random.Between(30, 90);
      ExpectMatchesReference(MakeRepeat(random, DT_UINT8, {2, slices, bytes}, 1, random.Between(2, 18), varying));
    }
  }
}

TEST(RepeatProperties, EveryRunLengthOfEachWidth) {
  Random random(6);
  for (DataType dtype : {DT_INT8, DT_INT16, DT_INT32, DT_INT64, DT_COMPLEX128}) {
    for (int64_t count : {10, 40, 200}) ExpectMatchesReference(MakeRepeat(random, dtype, {1000}, 0, count, true));
  }
}

TEST(ReshapeProperties, EveryPairOfRanks) {
  Random random(4);
  for (int64_t from = 1; from <= 9; ++from) {
    for (int64_t to = 1; to <= 9; ++to) {
      Dims shape(from, 6), new_shape(to, 3);
      shape[0] = 19683;
      new_shape[random.Between(0, to - 1)] = -1;
      for (DataType dtype : kIndexTypes) {
        if (dtype == DT_INT64 || Product(shape) <= INT32_MAX)
          ExpectMatchesReference(MakeReshape(random, dtype, 150, shape, new_shape));
      }
    }
  }
}

// These factors leave every value as it is, make ties, and push values into the subnormals.
TEST(HalfProperties, EveryValueConvertsAndRounds) {
  for (DataType dtype : {DT_FLOAT16, DT_BFLOAT16}) {
    Value all(dtype, {65536, 1}), other(dtype, {65536, 1});
    for (int64_t i = 0; i < 65536; ++i) all.SetInt(i, i);
    for (double factor : {1.0, 1.5, 0.5, 0.7, 1.3e-3}) {
      for (int64_t i = 0; i < 65536; ++i) other.SetReal(i, factor);
      ExpectMatchesReference({ops::kScatterElements, {all, Value(DT_INT32, {65536, 1}), other}, 1, "mul"});
    }
  }
}

TEST(InstructionSet, IsTheBestThatIsAllowed) {
  const char* cap = std::getenv("AICPU_MAX_ISA");
#if defined(__aarch64__)
  static_cast<void>(cap);
  const std::string expected = "neon";
#else
  const std::string allowed = cap != nullptr ? cap : "avx512";
  const std::string expected = allowed == "avx512" && __builtin_cpu_supports("avx512vbmi2") ? "avx512"
                               : allowed != "baseline" && __builtin_cpu_supports("avx2")    ? "avx2"
                                                                                            : "baseline";
#endif
  const Plans plans;
  Random random(5);
  ExpectMatchesReference(MakeLinSpace(random, DT_FLOAT, 100));
  EXPECT_EQ(plans.isas, std::set{expected});
}

}  // namespace
}  // namespace aicpu::test
