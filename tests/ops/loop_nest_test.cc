// A LoopNest reaches the elements that plain nested loops would, in as few loops as it can.
#include "core/loop_nest.h"

#include "support/harness.h"

namespace aicpu::test {
namespace {

using Nest = lib_impl::LoopNest<2>;
using Places = std::vector<std::pair<int64_t, int64_t>>;

Nest NestOf(const Dims& dims, const Dims& first_strides, const Dims& second_strides) {
  const lib_impl::View first{DT_INT8, nullptr, dims, first_strides, 0};
  const lib_impl::View second{DT_INT8, nullptr, dims, second_strides, 0};
  return {dims, {&first, &second}};
}

// "size:step,step" for each loop, outermost first.
std::string LoopsOf(const Nest& nest) {
  std::ostringstream text;
  for (int i = 0; i < nest.depth(); ++i) {
    text << (i > 0 ? " " : "") << nest[i].size << ":" << nest[i].step[0] << "," << nest[i].step[1];
  }
  return text.str();
}

Places PlacesInRuns(const Nest& nest, int64_t begin, int64_t end) {
  Places places;
  nest.ForEachRun(begin, end, [&](const lib_impl::Offsets<2>& at, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      places.emplace_back(at[0] + i * nest.innermost().step[0], at[1] + i * nest.innermost().step[1]);
    }
  });
  return places;
}

TEST(LoopNest, MergesTheDimsThatLieEndToEndInEveryTensor) {
  EXPECT_EQ(LoopsOf(NestOf({2, 3, 4}, {}, {})), "24:1,1");
  EXPECT_EQ(LoopsOf(NestOf({2, 3, 4}, {}, {100, 4, 1})), "2:12,100 12:1,1");
  EXPECT_EQ(LoopsOf(NestOf({2, 3, 4}, {-12, -4, -1}, {0, 0, 0})), "24:-1,0");
  EXPECT_EQ(LoopsOf(NestOf({2, 1, 4}, {4, INT64_MAX, 1}, {})), "8:1,1");
  EXPECT_EQ(LoopsOf(NestOf({}, {}, {})), "1:0,0");
}

TEST(LoopNest, OrdersItsLoopsAsOneTensorLiesInMemory) {
  Nest nest = NestOf({3, 4}, {}, {1, -3});
  nest.OrderBy(1);
  EXPECT_EQ(LoopsOf(nest), "4:-1,3 3:4,1");
  EXPECT_EQ(nest.At(0)[1], -9);
  EXPECT_EQ(nest.TakeInnermost().size, 3);
  EXPECT_EQ(LoopsOf(nest), "4:-1,3");

  Nest both_transposed = NestOf({3, 4}, {1, 3}, {2, 6});
  both_transposed.OrderBy(0);
  EXPECT_EQ(LoopsOf(both_transposed), "12:1,2");
}

TEST(LoopNest, AnyRangeReachesTheElementsOfNestedLoops) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const Dims dims = random.Shape(random.Between(0, 5), 300);
    Dims strides[2] = {dims, dims};
    for (Dims& each : strides) {
      for (int64_t axis = static_cast<int64_t>(dims.size()) - 1, inner = 1; axis >= 0; --axis) {
        each[axis] = random.OneIn(3) ? random.Between(-20, 20) : inner;
        inner = each[axis] * dims[axis];
      }
    }
    Places all = {{0, 0}};
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      for (const auto& [first, second] : std::exchange(all, {})) {
        for (int64_t k = 0; k < dims[axis]; ++k) {
          all.emplace_back(first + k * strides[0][axis], second + k * strides[1][axis]);
        }
      }
    }

    Nest nest = NestOf(dims, strides[0], strides[1]);
    ASSERT_EQ(nest.size(), Product(dims));
    const int64_t begin = random.Between(0, nest.size() - 1), end = random.Between(begin, nest.size());
    ASSERT_EQ(PlacesInRuns(nest, begin, end), Places(all.begin() + begin, all.begin() + end)) << LoopsOf(nest);
    ASSERT_EQ(std::pair(nest.At(begin)[0], nest.At(begin)[1]), all[begin]) << LoopsOf(nest);

    nest.OrderBy(i % 2);
    const Places reordered = PlacesInRuns(nest, 0, nest.size());
    ASSERT_EQ(std::multiset(reordered.begin(), reordered.end()), std::multiset(all.begin(), all.end()));
  }
}

}  // namespace
}  // namespace aicpu::test
