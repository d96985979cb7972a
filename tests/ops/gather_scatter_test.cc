// GatherScatter against its definition: a ScatterElements of the rows that it gathers and weighs.
#include "ops/planning.h"
#include "support/harness.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

enum Input { kData, kIndices, kSource, kSourceIndices, kWeights };

// The same call with its updates, and an index for each, written out.
Case AsScatterElements(const Case& call) {
  const Value& source = call.inputs[kSource];
  const auto rank = static_cast<int64_t>(source.dims.size());
  const int64_t axis = (*call.axis + rank) % rank, length = source.dims[axis];
  Dims dims = source.dims;
  dims[axis] = call.inputs[kIndices].size();
  Value indices(call.inputs[kIndices].dtype, dims), updates(source.dtype, dims);
  Dims at(rank);
  for (int64_t i = 0; i < updates.size(); ++i) {
    const int64_t edge = at[axis];
    int64_t from = 0;
    for (int64_t d = 0; d < rank; ++d) {
      from = from * source.dims[d] + (d == axis ? (call.inputs[kSourceIndices].Int(edge) + length) % length : at[d]);
    }
    indices.SetInt(i, call.inputs[kIndices].Int(edge));
    std::memcpy(&updates.bytes[i * source.width()], &source.bytes[from * source.width()], source.width());
    if (call.inputs.size() > kWeights) {
      const Value& weights = call.inputs[kWeights];
      int64_t weight = weights.dims.size() == 1 ? edge : 0;
      for (int64_t d = 0; d < rank && weights.dims.size() > 1; ++d) {
        weight = weight * weights.dims[d] + at[d] % weights.dims[d];
      }
      // The product of two float32 or halves is exact in a double, so it is rounded once.
      source.RealCount() > 0
          ? updates.SetReal(i, source.Real(from) * weights.Real(weight))
          : updates.SetInt(i, static_cast<int64_t>(static_cast<uint64_t>(source.Int(from)) * weights.Int(weight)));
    }
    for (int64_t d = rank - 1; d >= 0 && ++at[d] == dims[d]; --d) at[d] = 0;
  }
  return {ops::kScatterElements,
          {call.inputs[kData], indices, updates},
          axis,
          call.reduction.value_or("add"),
          call.include_self};
}

Value AnyIndices(Random& random, int64_t count, int64_t length, bool sorted) {
  const DataType dtype = length < 128 && random.OneIn(3) ? random.Pick(kIntegerTypes) : random.Pick(kIndexTypes);
  const bool negatives = !sorted && IsOneOf(dtype, kIndexTypes) && random.OneIn(3);
  const int64_t hub = random.Between(0, length - 1), one_in = random.Pick<int64_t>({2, 1000});
  Dims values(count);
  for (int64_t& value : values)
    value = random.OneIn(one_in) ? hub : random.Between(negatives ? -length : 0, length - 1);
  if (sorted) std::sort(values.begin(), values.end());
  return Ints(dtype, values);
}

Case AnyGather(Random& random, int64_t edges, int64_t width, bool sorted) {
  const int64_t rank = random.Between(1, 3), axis = random.OneIn(2) ? 0 : random.Between(0, rank - 1);
  const DataType dtype = random.Pick(random.OneIn(3) ? kIntegerTypes : kFloatTypes);
  Dims dims = random.Shape(rank - 1, width);
  dims.insert(dims.begin() + axis, random.Size(edges));
  Dims source_dims = dims, weight_dims = dims;
  source_dims[axis] = random.Size(edges);
  Case call{ops::kGatherScatter,
            {random.Values(dtype, dims), AnyIndices(random, edges, dims[axis], sorted),
             random.Values(dtype, source_dims), AnyIndices(random, edges, source_dims[axis], false)},
            random.OneIn(2) ? axis : axis - rank,
            random.Pick<std::string>({"add", "mean", "min", "max"}),
            random.OneIn(2)};
  for (int64_t& dim : weight_dims) dim = random.OneIn(2) ? 1 : dim;
  weight_dims[axis] = edges;
  if (!random.OneIn(3)) call.inputs.push_back(random.Values(dtype, random.OneIn(3) ? Dims{edges} : weight_dims));
  return call;
}

void ExpectItsDefinition(Random& random, const Case& call, const Setting& setting) {
  SCOPED_TRACE(call);
  SCOPED_TRACE(setting.Apply());
  const std::vector<Value> expected = Reference(AsScatterElements(call)).value();
  const Prepared dense(call, expected);
  ASSERT_EQ(dense.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
  ASSERT_TRUE(dense.OutputsAre(expected));
  ASSERT_TRUE(dense.NothingElseChanged(call));

  const Layouts layouts = random.OneIn(3) ? Layouts::kMirrored : Layouts::kRandom;
  const ViewedCall viewed(random, layouts, call, expected, /*in_place=*/random.OneIn(3));
  SCOPED_TRACE(viewed);
  ASSERT_EQ(viewed.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
  ASSERT_TRUE(viewed.OutputsAre(expected));
  ASSERT_TRUE(viewed.NothingElseChanged());
}

class GatherScatter : public testing::Test {
 protected:
  void TearDown() override { lib_impl::ForceStrategy(nullptr); }
};

TEST_F(GatherScatter, SmallCallsHaveTheBitsOfTheirDefinition) {
  Random random(1);
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    ExpectItsDefinition(random, AnyGather(random, random.Size(60), random.Size(70), random.OneIn(4)), {kZen, 1});
  }
}

TEST_F(GatherScatter, EveryStrategyHasThemTooAndFindsABadIndex) {
  Random random(2);
  for (const char* strategy : {"plain", "planes", "strips", "bands", "buckets", "direct", "sorted", "copies"}) {
    SCOPED_TRACE(strategy);
    lib_impl::ForceStrategy(strategy);
    const Plans plans;
    for (int i = 0; i < 14 && !HasFailure(); ++i) {
      const bool banded = std::string(strategy) == "bands", long_rows = !banded && i % 7 == 0;
      const bool copied = std::string(strategy) == "copies";
      if (copied && i > 3) break;
      Case call = long_rows ? AnyGather(random, 25, 2500, false)
                            : AnyGather(random, random.Between(2100, 2600), random.Size(banded ? 20 : 40), banded);
      if (copied) {  // which takes threads, and so many edges
        const Value few = random.Values(DT_FLOAT, {20, 3});
        call = {ops::kGatherScatter,
                {few, AnyIndices(random, 9000, 20, false), few, AnyIndices(random, 9000, 20, false)},
                0,
                "max"};
      }
      ExpectItsDefinition(random, call, {kMachines[i % std::size(kMachines)], random.Pick<int>({1, 2, 7})});

      // The last edge, so that sorted indices stay so.
      const Input input = random.OneIn(2) ? kIndices : kSourceIndices;
      const Dims& dims = call.inputs[input - 1].dims;
      const int64_t length = dims[(*call.axis + dims.size()) % dims.size()], last = call.inputs[input].size() - 1;
      call.inputs[input].SetInt(last, length);
      const std::string named = std::string(input == kIndices ? ": " : ": source_") + "indices[" +
                                std::to_string(last) + "] = " + std::to_string(length) + " is outside";
      const Prepared spoiled(call, {call.inputs[kData]});
      EXPECT_NE(spoiled.Refusal().find(named), std::string::npos) << call << LastErrorMessage();
      spoiled.output(0).SetData(spoiled.input(kData).GetData());
      EXPECT_NE(spoiled.Refusal().find(named), std::string::npos) << call;
      EXPECT_TRUE(spoiled.NothingElseChanged(call)) << "in place";
    }
    EXPECT_EQ(plans.strategies.count(strategy), 1U) << testing::PrintToString(plans.strategies);
  }
}

TEST_F(GatherScatter, ThePathsForLargeCallsTakeAnyView) {
  Random random(5);
  for (int i = 0; i < 100 && !HasFailure(); ++i) {
    const auto* strategy =
        random.Pick<const char*>({"planes", "strips", "bands", "buckets", "transposed", "direct", "sorted", "copies"});
    SCOPED_TRACE(strategy);
    lib_impl::ForceStrategy(strategy);
    const bool banded = std::string(strategy) == "bands";
    const Case call = AnyGather(random, banded ? 2100 : random.Size(200), random.Size(banded ? 6 : 100), banded);
    ExpectItsDefinition(random, call, {kUncached, random.Pick<int>({1, 3})});
  }
}

TEST_F(GatherScatter, ReversedHeadsKeepTheirWeights) {
  Random random(6);
  lib_impl::ForceStrategy("buckets");
  const Dims dims = {40, 4, 8};
  const Case call{ops::kGatherScatter,
                  {random.Values(DT_FLOAT, dims), AnyIndices(random, 90, 40, false), random.Values(DT_FLOAT, dims),
                   AnyIndices(random, 90, 40, false), random.Values(DT_FLOAT, {90, 4, 1})},
                  0};
  const std::vector<Value> expected = Reference(AsScatterElements(call)).value();
  const ViewedCall viewed(random, Layouts::kMirrored, call, expected);
  ASSERT_EQ(viewed.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
  EXPECT_TRUE(viewed.OutputsAre(expected));
}

TEST_F(GatherScatter, EachHeadHasItsWeightHoweverTheRowsAreCut) {
  Random random(3);
  for (const char* strategy : {"direct", "strips", "buckets", "sorted"}) {
    lib_impl::ForceStrategy(strategy);
    for (const Dims& heads : {Dims{8, 8}, {3, 5}, {5, 24}, {70, 20}, {9, 160}}) {
      const DataType dtype = random.Pick<DataType>({DT_FLOAT, DT_FLOAT, DT_DOUBLE, DT_BFLOAT16});
      const Dims dims = {9, heads[0], heads[1]};
      const Case call{ops::kGatherScatter,
                      {random.Values(dtype, dims), AnyIndices(random, 30, 9, false), random.Values(dtype, dims),
                       AnyIndices(random, 30, 9, false), random.Values(dtype, {30, heads[0], 1})},
                      0};
      ExpectItsDefinition(random, call, {kSmall, 3});
    }
  }
}

TEST_F(GatherScatter, SumsRowsOfAnyWidth) {
  Random random(4);
  lib_impl::ForceStrategy("direct");
  for (int64_t width = 1; width < 220 && !HasFailure(); ++width) {
    const DataType dtype = width % 3 == 0 ? DT_DOUBLE : DT_FLOAT;
    Case call{ops::kGatherScatter,
              {random.Values(dtype, {4, width}), AnyIndices(random, 12, 4, true), random.Values(dtype, {5, width}),
               AnyIndices(random, 12, 5, false)},
              0};
    if (random.OneIn(2)) call.inputs.push_back(random.Values(dtype, {12}));
    ExpectItsDefinition(random, call, {kZen, 1});
  }
}

// Sums over sorted int64 indices take one pass, whose loop has a length of its own for each width.
TEST_F(GatherScatter, SumsSortedEdgesOfAnyWidth) {
  lib_impl::ForceStrategy("bands");
  Random random(7);
  constexpr int64_t kEdges = 2100;
  for (int64_t width = 4; width < 130 && !HasFailure(); width += 5) {
    const DataType dtype = random.Pick<DataType>({DT_FLOAT, DT_FLOAT, DT_DOUBLE});
    const int64_t rows = random.Pick<int64_t>({1, 70, 1500});
    Dims targets(kEdges), sources(kEdges);
    for (int64_t& target : targets) target = random.Between(0, rows - 1);
    std::sort(targets.begin(), targets.end());
    for (int64_t& source : sources) source = random.Between(-2, 49);
    Case call{ops::kGatherScatter,
              {random.Values(dtype, {rows, width}), Ints(DT_INT64, targets), random.Values(dtype, {50, width}),
               Ints(DT_INT64, sources)},
              0,
              "add",
              random.OneIn(2)};
    if (random.OneIn(2)) call.inputs.push_back(random.Values(dtype, {kEdges}));
    ExpectItsDefinition(random, call, {kZen, random.Pick<int>({1, 3})});

    const Input spoiled = random.Pick<Input>({kIndices, kSourceIndices});
    call.inputs[spoiled].SetInt(kEdges - 1, 1500);
    EXPECT_NE(Prepared(call, {call.inputs[kData]}).Refusal().find("= 1500 is outside"), std::string::npos) << call;
  }
}

TEST_F(GatherScatter, EdgesThatSeemSortedMayNotBe) {
  lib_impl::ForceStrategy("bands");
  Random random(8);
  constexpr int64_t kEdges = 2100, kRows = 300;
  for (int i = 0; i < 12 && !HasFailure(); ++i) {
    Dims targets(kEdges), sources(kEdges);
    for (int64_t& target : targets) target = random.Between(0, kRows - 1);
    std::sort(targets.begin(), targets.end());
    for (int64_t& source : sources) source = random.Between(0, 49);
    if (i == 0) {
      targets[0] = -1;
    } else {
      targets[random.Between(0, kEdges - 1)] = random.Between(-kRows, kRows - 1);
    }
    const Case call{ops::kGatherScatter,
                    {random.Values(DT_FLOAT, {kRows, 8}), Ints(DT_INT64, targets), random.Values(DT_FLOAT, {50, 8}),
                     Ints(DT_INT64, sources)},
                    0};
    ExpectItsDefinition(random, call, {kZen, random.Pick<int>({1, 3})});
  }
}

TEST_F(GatherScatter, SortedEdgesMayStartFromOneExpandedValue) {
  lib_impl::ForceStrategy("bands");
  constexpr int64_t kEdges = 2100, kRows = 30, kWidth = 110;
  const float start = 0.5F;
  const std::vector<float> source(kWidth, 1);
  Dims targets(kEdges, 20);
  std::fill_n(targets.begin(), 100, 3);
  const Dims sources(kEdges, 0);
  std::vector<float> y(kRows * kWidth);
  ASSERT_EQ(RunOp(ops::kGatherScatter,
                  {{DT_FLOAT, &start, {kRows, kWidth}, {0, 0}},
                   {DT_INT64, targets.data(), {kEdges}},
                   {DT_FLOAT, source.data(), {1, kWidth}},
                   {DT_INT64, sources.data(), {kEdges}}},
                  {{DT_FLOAT, y.data(), {kRows, kWidth}}}),
            KERNEL_STATUS_OK);
  for (int64_t k = 0; k < kRows * kWidth; ++k) {
    ASSERT_EQ(y[k], start + static_cast<float>(std::count(targets.begin(), targets.end(), k / kWidth))) << k;
  }
}

TEST_F(GatherScatter, AddsByDefault) {
  const Value source = Ints(DT_INT32, {1, 10, 2, 20, 4, 40}, Dims{3, 2});
  const Case call{
      ops::kGatherScatter,
      {Ints(DT_INT32, {100, 0, 0, 0}, Dims{2, 2}), Ints(DT_INT64, {0, 0, -1}), source, Ints(DT_UINT8, {1, 2, 0})}};
  ExpectResult(call, {Ints(DT_INT32, {106, 60, 1, 10}, Dims{2, 2})});
}

TEST_F(GatherScatter, NamesWhatIsWrong) {
  const Value data(DT_FLOAT, {2, 3}), source(DT_FLOAT, {4, 3}), edges(DT_INT64, {5});
  const auto expect = [&](std::vector<Value> inputs, const std::string& message, const char* reduction = "add") {
    const Value y = inputs[kData];
    ExpectRefusal({ops::kGatherScatter, std::move(inputs), 0, reduction}, {y}, message);
  };
  expect({data, edges, source, edges}, R"(reduction = "none", but must be "add", "mean", "min" or "max")", "none");
  expect({data, Value(DT_INT64, {5, 1}), source, edges}, "indices has shape [5, 1], but must have rank 1");
  expect({data, edges, source, Value(DT_INT64, {4})},
         "source_indices has shape [4], but in dim 0 it must be as long as indices, which has shape [5]");
  expect({data, edges, Value(DT_FLOAT, {4, 2}), edges},
         "source has shape [4, 2], but in dim 1 it must be as large as data, which has shape [2, 3]");
  expect({data, edges, Value(DT_FLOAT, {4}), edges}, "source has shape [4], but must have rank 2");
  expect({data, edges, source, edges, Value(DT_DOUBLE, {5})},
         "weights has dtype float64, but must be float32, as data is");
  expect({data, edges, source, edges, Value(DT_FLOAT, {3})},
         "weights has shape [3], but in dim 0 it must be as long as indices, which has shape [5]");
  expect({data, edges, source, edges, Value(DT_FLOAT, {5, 2})},
         "weights has shape [5, 2], but in dim 1 it must be 1 or as large as source, which has shape [4, 3]");
  expect({data, edges, source, edges, Value(DT_FLOAT, {})},
         "weights has shape [], but must have rank 1, or the rank of source");
  expect({data, edges, Value(DT_FLOAT, {0, 3}), edges}, "source_indices[0] = 0 is outside axis 0, which is empty");
  expect({Value(DT_FLOAT, {2, 0}), Ints(DT_INT32, {2}), Value(DT_FLOAT, {4, 0}), Ints(DT_INT32, {0})},
         "indices[0] = 2 is outside [-2, 1], the range of axis 0");
}

TEST_F(GatherScatter, WithNoEdgesCopiesTheData) {
  const Value data = Ints(DT_INT8, {1, 2}), none(DT_INT64, {0});
  ExpectResult({ops::kGatherScatter, {data, none, Value(DT_INT8, {0}), none}}, {data});
}

TEST_F(GatherScatter, ItsMemoryNeverFollowsEdgesTimesWidth) {
  constexpr int64_t kEdges = 10000000, kNodes = 100, kWidth = 1000;
  Setting{kZen, 4}.Apply();
  const InputTensor nodes(DT_FLOAT16, nullptr, {kNodes, kWidth}), edges(DT_INT64, nullptr, {kEdges});
  for (const char* reduction : {"add", "mean", "max"}) {
    size_t bytes = 0;
    ASSERT_EQ(ScratchBound({}, ops::kGatherScatter, {nodes, edges, nodes, edges, {DT_FLOAT16, nullptr, {kEdges}}},
                           {{DT_FLOAT16, nullptr, {kNodes, kWidth}}}, {{"reduction", reduction}}, &bytes),
              KERNEL_STATUS_OK);
    EXPECT_LT(bytes, size_t{20 * kEdges}) << reduction;
  }
}

}  // namespace
}  // namespace aicpu::test
