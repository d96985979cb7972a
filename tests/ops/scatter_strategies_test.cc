// Each of ScatterElements' strategies is forced on the shapes that stress it, which random calls seldom draw.
#include "ops/planning.h"
#include "support/forcing.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

struct Forced {
  const char* strategy;
  const char* name;
  ScatterShape shape;
  DataType dtype;
  const char* reduction;
};

constexpr Pattern kRows = Pattern::kRowConstant;

const Forced kForced[] = {
    {"plain", "ragged", {{3, 9, 40}, {2, 30, 35}, 1, Pattern::kUniform, Dims{3, 31, 36}}, DT_FLOAT, "add"},
    {"plain", "mean", {{70, 5}, {90, 5}, 0}, DT_BFLOAT16, "mean"},
    {"planes", "many_in_a_block", {{5003, 5}, {5003, 7}, 1}, DT_FLOAT, "add"},
    {"planes", "long_columns", {{14, 300}, {14, 1403}, 1}, DT_FLOAT, "add"},
    {"planes", "some_without_updates", {{16, 500, 3}, {10, 500, 7}, 2}, DT_BFLOAT16, "add"},
    {"planes", "halves", {{15, 300, 21}, {15, 110, 21}, 1, Pattern::kDistinct}, DT_FLOAT16, "add"},
    {"planes", "rows_past_a_block", {{14, 3, 601}, {14, 5, 601}, 1}, DT_INT8, "min"},
    {"planes", "streamed", {{403, 3, 101}, {403, 3, 35}, 2}, DT_COMPLEX128, "none"},
    {"planes", "by_rows", {{14, 50, 37}, {14, 203, 37}, 1, kRows}, DT_DOUBLE, "add"},
    {"planes", "mean_by_rows", {{6, 9, 300}, {6, 63, 300}, 1, kRows}, DT_FLOAT16, "mean"},
    {"strips", "short_rows", {{100, 131}, {310, 131}, 0}, DT_FLOAT, "add"},
    {"strips", "long_rows", {{5, 9001}, {3, 9001}, 0}, DT_COMPLEX128, "mul"},
    {"strips", "streamed", {{301, 703}, {40, 703}, 0}, DT_COMPLEX128, "add"},
    {"strips", "ragged", {{200, 300, 2}, {150, 250, 1}, 0}, DT_FLOAT16, "add"},
    {"strips", "mean", {{300, 131}, {310, 131}, 0}, DT_INT64, "mean"},
    {"strips", "by_rows", {{30, 1100}, {70, 1100}, 0, kRows}, DT_FLOAT, "mean"},
    {"bands", "one_column", {{3000}, {9000}, 0, Pattern::kSorted}, DT_FLOAT, "add"},
    {"bands", "mean", {{40000}, {2500}, 0, Pattern::kSorted}, DT_FLOAT16, "mean"},
    {"direct", "ragged", {{500, 3, 150}, {130, 2, 140}, 0, Pattern::kUniform, Dims{131, 3, 140}}, DT_INT64, "add"},
    {"direct", "prefetched", {{100001}, {20001}, 0}, DT_INT64, "none"},
    {"direct", "owners", {{3000, 37}, {2003, 37}, 0, kRows}, DT_DOUBLE, "add"},
    {"direct", "owners_of_planes", {{3, 50, 37}, {3, 903, 37}, 1, kRows}, DT_FLOAT, "max"},
    {"direct", "strips_of_rows", {{30, 1100}, {70, 1100}, 0, kRows}, DT_DOUBLE, "mul"},
    {"sorted", "wide_rows", {{30, 1100}, {70, 1100}, 0, kRows}, DT_FLOAT16, "add"},
    {"sorted", "mean_of_planes", {{15, 1000, 9}, {15, 240, 9}, 1, kRows}, DT_INT16, "mean"},
    {"sorted", "lone_cells", {{20000, 5}, {310, 5}, 0}, DT_BFLOAT16, "mul"},
    {"sorted", "by_several_threads", {{30000}, {70000}, 0}, DT_FLOAT, "mean"},
    {"sorted", "in_y_itself", {{700, 20}, {3000, 20}, 0, kRows}, DT_FLOAT, "min"},
    {"copies", "counts", {{300}, {70001}, 0}, DT_INT32, "add"},
    {"copies", "ties_and_nans", {{2, 50, 3}, {2, 20011, 3}, 1}, DT_FLOAT, "max"},
    {"copies", "by_rows", {{40, 9}, {19001, 9}, 0, kRows}, DT_BFLOAT16, "min"},
    {"windows", "rounds", {{20001}, {90000}, 0}, DT_COMPLEX128, "none"},
    {"windows", "planes", {{2, 30001, 3}, {2, 9000, 3}, 1}, DT_DOUBLE, "add"},
    {"windows", "halves", {{150001}, {50000}, 0}, DT_BFLOAT16, "add"},
    {"windows", "bytes", {{300001}, {60000}, 0}, DT_INT8, "max"},
};

class ScatterStrategy : public testing::TestWithParam<size_t> {
 protected:
  void TearDown() override { lib_impl::ForceStrategy(nullptr); }
};

bool Ran(const Plans& plans, const std::string& strategy) {
  return plans.strategies.count(strategy) + plans.strategies.count("streamed-" + strategy) > 0;
}

TEST_P(ScatterStrategy, IsRightAndNoticesOneBadIndex) {
  const Forced& forced = kForced[GetParam()];
  lib_impl::ForceStrategy(forced.strategy);
  Random random(GetParam());
  Case call = MakeScatter(random, forced.shape, forced.dtype, forced.reduction);
  if (forced.shape.pattern == Pattern::kSorted) {  // from 0 on
    Dims rows(call.inputs[1].size());
    for (int64_t& row : rows) row = random.Between(0, forced.shape.data[0] - 1);
    std::sort(rows.begin(), rows.end());
    call.inputs[1] = Ints(DT_INT32, rows);
  }
  const std::vector<Value> expected = Reference(call).value();
  {
    const Plans plans;
    ExpectResult(call, expected, {{kSkylake, 1}, {kZen, 2}, {kSmall, 7}});
    EXPECT_TRUE(Ran(plans, forced.strategy)) << testing::PrintToString(plans.strategies);
    if (std::string(forced.name) == "streamed") {
      EXPECT_EQ(plans.strategies.count(std::string("streamed-") + forced.strategy), 1U);
    }
  }
  Case forgetting = call;
  forgetting.include_self = false;
  ExpectResultOnViews(random, Layouts::kRandom, forgetting, Reference(forgetting).value(), {kSmall, 3});

  // A whole row of indices is spoiled, so that rows which held one value still do.
  Value& indices = call.inputs[1];
  const int64_t length = forced.shape.data[forced.shape.axis];
  const int64_t row = forced.shape.pattern == kRows ? indices.dims.back() : 1;
  for (int64_t k = indices.size() - row; k < indices.size(); ++k) indices.SetInt(k, length);
  Setting{kZen, 2}.Apply();
  EXPECT_NE(Prepared(call, expected).Refusal().find(" = " + std::to_string(length) + " is outside"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Each, ScatterStrategy, testing::Range(size_t{0}, std::size(kForced)), [](const auto& row) {
  return std::string(kForced[row.param].strategy) + "_" + kForced[row.param].name;
});

// Indices go straight to the column loops unless many are negative. Those loops take them in batches, and the rest of a
// column one by one.
TEST_F(ScatterStrategy, ColumnsOfAnyLengthTakeARareNegativeIndexAndNoticeABadOne) {
  constexpr int64_t kPlanes = 70, kLength = 50;
  lib_impl::ForceStrategy("planes");
  Random random(2);
  for (int64_t rows : {3, 4, 7, 8, 21, 128, 129, 147}) {
    Case call = MakeScatter(random, {{kPlanes, kLength}, {kPlanes, rows}, 1}, DT_INT32, rows % 2 == 0 ? "add" : "none");
    Value& indices = call.inputs[1] = Value(random.Pick<DataType>({DT_INT32, DT_INT64}), {kPlanes, rows});
    for (int64_t k = 0; k < indices.size(); ++k) {
      indices.SetInt(k, random.Between(0, kLength - 1) - (k >= rows && random.OneIn(20) ? kLength : 0));
    }
    const std::vector<Value> expected = Reference(call).value();
    ExpectResult(call, expected, {{kZen, 1}});
    for (int64_t k = indices.size() - rows; k < indices.size(); ++k) {
      indices.SetInt(k, -kLength - 1);
      EXPECT_NE(Prepared(call, expected).Refusal().find(" = -51 is outside"), std::string::npos) << rows << " " << k;
      indices.SetInt(k, 0);
    }
  }
}

// Planes of one column get the same indices only in a view.
TEST_F(ScatterStrategy, TransposedIsRight) {
  lib_impl::ForceStrategy("transposed");
  Random random(1);
  for (const std::string& reduction : kReductions) {
    for (DataType dtype : {DT_UINT8, DT_FLOAT16, DT_FLOAT, DT_INT64}) {
      const int64_t planes = random.Between(32, 150), length = random.Size(300), rows = random.Between(20, 700);
      Case call = MakeScatter(random, {{planes, length}, {planes, rows}, 1}, dtype, reduction);
      call.include_self = random.OneIn(2);
      Value& indices = call.inputs[1];
      for (int64_t k = rows; k < indices.size(); ++k) indices.SetInt(k, indices.Int(k - rows));
      Value y = call.inputs[0];
      const Plans plans;
      Setting{kZen, 3}.Apply();
      ASSERT_EQ(RunOp(ops::kScatterElements,
                      {{dtype, call.inputs[0].bytes.data(), y.dims},
                       {indices.dtype, indices.bytes.data(), indices.dims, {0, 1}},
                       {dtype, call.inputs[2].bytes.data(), indices.dims}},
                      {{dtype, y.bytes.data(), y.dims}},
                      {{"axis", 1}, {"reduction", reduction}, {"include_self", *call.include_self}}),
                KERNEL_STATUS_OK);
      EXPECT_TRUE(BytesAre(y.bytes.data(), Reference(call).value()[0])) << call;
      EXPECT_TRUE(length == 1 || Ran(plans, "transposed")) << call;
    }
  }
}

void ExpectEveryStrategyUncached(Random& random, Layouts layouts, const Case& call) {
  SCOPED_TRACE(call);
  SCOPED_TRACE((Setting{kUncached, random.Pick<int>({1, 3})}).Apply());
  const std::vector<Value> expected = Reference(call).value();
  ForEachStrategy(random, layouts, call, expected, [&](const ViewedCall& viewed, const std::string& /*strategy*/) {
    ASSERT_EQ(viewed.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
    ASSERT_TRUE(viewed.OutputsAre(expected));
    ASSERT_TRUE(viewed.NothingElseChanged());
  });
}

TEST_F(ScatterStrategy, ThePathsForLargeCallsTakeAnyView) {
  Random random(4);
  for (int i = 0; i < 60 && !HasFailure(); ++i) {
    Case call = AnyCase(random, ops::kScatterElements, 6000);
    Case expandable = call;
    MakeExpandable(random, expandable);
    if (random.OneIn(3) && Reference(expandable)) call = expandable;
    ExpectEveryStrategyUncached(
        random, random.Pick<Layouts>({Layouts::kRandom, Layouts::kRandom, Layouts::kStepped, Layouts::kMirrored}),
        call);
  }
}

TEST_F(ScatterStrategy, ATileWithNoRunsIsNotStreamed) {
  Random random(5);
  for (int i = 0; i < 4; ++i) {
    // The last strip has one column, and these planes have one cell.
    ExpectEveryStrategyUncached(random, Layouts::kRandom,
                                MakeScatter(random, {{40, 65}, {40, 65}, 0}, DT_FLOAT, "add"));
    ExpectEveryStrategyUncached(random, Layouts::kStepped,
                                MakeScatter(random, {{2000, 1}, {2000, 2}, 1}, DT_FLOAT, "add"));
  }
}

TEST_F(ScatterStrategy, ReversedRowsThatHoldOneValueAreFound) {
  Random random(6);
  ExpectEveryStrategyUncached(random, Layouts::kMirrored,
                              MakeScatter(random, {{50, 8}, {700, 8}, 0, kRows}, DT_FLOAT, "add"));
}

TEST_F(ScatterStrategy, RowsThatSeemConstantMayNotBe) {
  Random random(2);
  Case call = MakeScatter(random, {{999, 16}, {9000, 16}, 0, kRows}, DT_INT16, "add");
  // With small caches, the rows' values are also copied into a list.
  const Settings settings = {{kZen, 2}, {kSmall, 2}};
  ExpectResult(call, Reference(call).value(), settings);
  call.inputs[1].SetInt(8900 * 16 + 5, call.inputs[1].Int(8900 * 16) / 2 + 1);
  ExpectResult(call, Reference(call).value(), settings);
}

TEST_F(ScatterStrategy, AColumnMayHaveARareNegativeIndex) {
  Random random(3);
  Case call = MakeScatter(random, {{14, 300}, {14, 1403}, 1}, DT_FLOAT, "add");
  Value& indices = call.inputs[1];
  for (int64_t i = 0; i < indices.size(); ++i) indices.SetInt(i, random.Between(0, 299) - (i % 5000 == 999 ? 300 : 0));
  ExpectMatchesReference(call);
}

// Adds rows with an index that is expanded along them. Returns whether the call succeeds.
bool ExpectSumOfRows(Random& random, DataType dtype, const Dims& dims, const Dims& rows) {
  const Dims shape = {static_cast<int64_t>(rows.size()), dims[1]};
  Case call{ops::kScatterElements,
            {random.Values(dtype, dims), Value(DT_INT64, shape), random.Values(dtype, shape)},
            0,
            "add"};
  for (int64_t k = 0; k < call.inputs[1].size(); ++k) call.inputs[1].SetInt(k, rows[k / dims[1]]);
  Value y = call.inputs[0];
  const uint32_t status = RunOp(ops::kScatterElements,
                                {{dtype, call.inputs[0].bytes.data(), dims},
                                 {DT_INT64, rows.data(), shape, {1, 0}},
                                 {dtype, call.inputs[2].bytes.data(), shape}},
                                {{dtype, y.bytes.data(), dims}}, {{"reduction", "add"}});
  if (status != KERNEL_STATUS_OK) return false;
  EXPECT_TRUE(BytesAre(y.bytes.data(), Reference(call).value()[0])) << call;
  return true;
}

TEST_F(ScatterStrategy, RowsMayHaveARareNegativeOrBadIndex) {
  lib_impl::ForceStrategy("direct");
  Random random(7);
  for (int64_t width : {8, 9, 16, 23, 32, 41, 48, 120}) {
    for (int64_t run : {1, 50}) {
      Setting{kZen, random.Pick<int>({1, 1, 3})}.Apply();
      const DataType dtype = random.Pick<DataType>({DT_FLOAT, DT_DOUBLE});
      Dims rows(1300);
      for (size_t k = 0; k < rows.size(); ++k) rows[k] = k % run == 0 ? random.Between(0, 299) : rows[k - 1];
      const int64_t rare = random.Between(500, 1100);
      rows[rare] -= 300;
      EXPECT_TRUE(ExpectSumOfRows(random, dtype, {300, width}, rows));
      rows[rare] = 300;
      EXPECT_FALSE(ExpectSumOfRows(random, dtype, {300, width}, rows));
    }
  }
}

TEST_F(ScatterStrategy, HalvesAreRoundedOnceHoweverManyUpdatesARowGets) {
  lib_impl::ForceStrategy("sorted");
  Random random(8);
  Dims rows;
  for (int64_t row = 0; row < 400; ++row)
    rows.insert(rows.end(), row % 199 == 150 ? 600 : row % 7 == 0 ? row % 17 : row % 3, row);
  for (size_t k = 1; k < rows.size(); ++k) std::swap(rows[k], rows[random.Between(0, k)]);
  for (DataType half : {DT_FLOAT16, DT_BFLOAT16}) {
    for (int64_t width : {16, 32, 75}) {
      Setting{kZen, random.Pick<int>({1, 3})}.Apply();
      EXPECT_TRUE(ExpectSumOfRows(random, half, {400, width}, rows));
    }
  }
}

}  // namespace
}  // namespace aicpu::test
