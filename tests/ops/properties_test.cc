// Random valid calls give the reference's bits.
#include <cstdlib>

#include "support/generators.h"
#include "support/harness.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

class Properties : public testing::TestWithParam<std::string> {};

int64_t SizeOfCase(int number) { return number % 25 == 0 ? 200000 : number % 2 == 0 ? 5000 : 100; }

// By the strategies that the plans choose. strategies_test.cc forces each in turn.
TEST_P(Properties, EachMachineMatchesTheReference) {
  Random random(1);
  for (const NamedMachine& machine : kMachines) {
    for (int i = 0; i < 75 && !HasFailure(); ++i) {
      const Case call = AnyCase(random, GetParam(), SizeOfCase(i));
      ExpectResult(call, Reference(call).value(), {{machine, 2}, {machine, i % 2 == 0 ? 7 : 1}});
    }
  }
}

// With expanded inputs, and now and then a bad value.
TEST_P(Properties, ViewsGiveWhatTheirDenseCopiesGive) {
  Random random(9);
  int refused = 0;
  for (int i = 0; i < 600 && !HasFailure(); ++i) {
    Case call = AnyCase(random, GetParam(), SizeOfCase(i));
    const std::vector<Value> outputs = Reference(call).value();
    MakeExpandable(random, call);
    for (Value& input : call.inputs) {
      if (!IsOneOf(input.dtype, kIndexTypes) || input.size() == 0 || !random.OneIn(6)) continue;
      for (int times = 0; times < 2; ++times) input.SetInt(random.Between(0, input.size() - 1), INT32_MIN + times);
    }
    const Setting setting = {kMachines[random.Bits() % std::size(kMachines)], random.Pick<int>({1, 2, 7})};
    if (const auto expected = Reference(call)) {
      ExpectResultOnViews(random, Layouts::kRandom, call, *expected, setting);
      continue;
    }
    ++refused;
    SCOPED_TRACE(setting.Apply());
    const ViewedCall viewed(random, Layouts::kRandom, call, outputs,
                            call.op == ops::kScatterElements && random.OneIn(2));
    ASSERT_EQ(viewed.Run(), KERNEL_STATUS_PARAM_INVALID) << call << ", " << viewed;
    const std::string message = LastErrorMessage();
    EXPECT_EQ(message, Prepared(call, outputs).Refusal()) << call << ", " << viewed;
    EXPECT_TRUE(viewed.NothingElseChanged(/*failed=*/true)) << call << ", " << viewed;
  }
  EXPECT_GT(refused, 20);
}

INSTANTIATE_TEST_SUITE_P(Each, Properties, testing::ValuesIn(kOps), [](const auto& param) { return param.param; });

TEST(ScatterProperties, EveryDtypeAndReductionInEachKindOfLoop) {
  Random random(2);
  for (const std::string& reduction : kReductions) {
    for (DataType dtype : TypesFor(reduction)) {
      for (const ScatterShape& shape : {ScatterShape{{4}, {9}, 0},
                                        {{3, 40, 5}, {3, 33, 5}, 1, Pattern::kDistinct},
                                        {{30, 45}, {100, 45}, 0, Pattern::kRowConstant},
                                        {{3000}, {7}, 0}}) {
        Case call = MakeScatter(random, shape, dtype, reduction);
        ExpectMatchesReference(call);
        call.include_self = false;
        ExpectResult(call, Reference(call).value(), {{kZen, 2}});
      }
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
  for (int64_t bytes = 1; bytes <= 520; bytes += bytes < 70 ? 1 : 15) {
    for (bool varying : {false, true}) {
      const int64_t slices = random.Between(30, 90);
      ExpectMatchesReference(
          MakeRepeat(random, DT_UINT8, {2, slices, bytes}, 1, random.Between(2, bytes % 3 == 0 ? 18 : 4), varying));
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
