#include "support/strategy_cases.h"

#include <algorithm>

namespace aicpu::test {
namespace {

class Catalogue {
 public:
  // Later cases belong to this strategy.
  void Expect(const std::string& strategy, bool large, bool stepped = false) {
    strategy_ = strategy;
    large_ = large;
    stepped_ = stepped;
  }

  void Add(const std::string& op, const std::string& name, const std::function<Case(Random&)>& make) {
    std::string full_name = op + "_" + strategy_ + "_" + name;
    std::replace(full_name.begin(), full_name.end(), '-', '_');
    cases.push_back({full_name, op, strategy_, large_, stepped_, make});
  }

  void Repeat(const std::string& name, DataType dtype, const Dims& dims, int64_t axis, int64_t count, bool varying) {
    Add(ops::kRepeatInterleave, name, [=](Random& random) {
      Case call = MakeRepeat(random, dtype, dims, axis, count, varying);
      call.inputs[1].SetInt(0, count);  // a few counts might all be 0, and an empty result takes no strategy
      return call;
    });
  }

  void Reshape(const std::string& name, DataType dtype, int64_t rows, const Dims& from, const Dims& to) {
    Add(ops::kSparseReshape, name, [=](Random& random) { return MakeReshape(random, dtype, rows, from, to); });
  }

  void Invert(const std::string& name, DataType dtype, int64_t n, int64_t reach = INT64_MAX) {
    Add(ops::kInvertPermutation, name, [=](Random& random) { return MakeInvert(random, dtype, n, reach); });
  }

  void LinSpace(const std::string& name, const Value& start, const Value& stop, int64_t num) {
    Add(ops::kLinSpace, name, [=](Random&) { return Case{ops::kLinSpace, {start, stop, Ints(DT_INT64, {num})}}; });
  }

  std::vector<StrategyCase> cases;

 private:
  std::string strategy_;
  bool large_ = false;
  bool stepped_ = false;
};

constexpr bool kModest = false, kLarge = true, kStepped = true;
constexpr bool kOneCount = false, kVarying = true;

void AddRepeats(Catalogue& c) {
  c.Expect("few", kModest);
  c.Repeat("int16", DT_INT16, {3, 9}, 1, 3, kVarying);
  c.Repeat("at_limit", DT_INT16, {4, 4}, 0, 4, kOneCount);
  c.Expect("shuffle", kModest);
  c.Repeat("pixels", DT_UINT8, {301, 500, 3}, 1, 2, kOneCount);
  c.Repeat("at_limits", DT_DOUBLE, {9001}, 0, 16, kOneCount);
  c.Repeat("part_of_a_load", DT_INT8, {20001}, 0, 37, kOneCount);
  c.Repeat("longest_slices", DT_COMPLEX128, {20001}, 0, 3, kOneCount);
  c.Expect("replay", kModest);
  c.Repeat("short_period", DT_FLOAT, {30001, 6}, 1, 3, kVarying);
  c.Repeat("shortest_period", DT_INT8, {400001, 2}, 1, 3, kVarying);
  c.Repeat("longest_period", DT_INT16, {70, 1365, 3}, 1, 5, kVarying);
  c.Repeat("bytes", DT_INT8, {300, 501}, 1, 40, kVarying);
  c.Repeat("fewest_periods", DT_INT8, {4, 30001, 5}, 1, 3, kVarying);
  c.Repeat("longest_slices", DT_COMPLEX128, {70, 301}, 1, 4, kVarying);
  c.Add(ops::kRepeatInterleave, "runs_and_gaps_past_a_recording", [](Random& random) {
    Case call = MakeRepeat(random, DT_INT16, {5, 20001}, 1, 0, kVarying);
    for (int64_t at : {4100, 4101, 15000, 19999}) call.inputs[1].SetInt(at, at == 4101 ? 1 : 25000 + at);
    return call;
  });
  c.Expect("replay", kModest, kStepped);
  c.Repeat("views", DT_FLOAT, {31, 3001}, 1, 5, kVarying);
  c.Expect("broadcast", kModest);
  c.Repeat("past_a_shuffle", DT_INT8, {10001}, 0, 129, kOneCount);
  c.Repeat("odd_slices", DT_UINT8, {2, 15001, 9}, 1, 5, kVarying);
  c.Repeat("long_runs", DT_COMPLEX128, {3}, 0, 30001, kOneCount);
  c.Repeat("many_counts", DT_FLOAT, {300001}, 0, 1, kVarying);
  c.Expect("stamp", kModest);
  c.Repeat("shortest", DT_INT8, {7, 3001, 17}, 1, 4, kVarying);
  c.Repeat("longest", DT_FLOAT, {751, 128}, 0, 3, kOneCount);
  c.Expect("copy", kModest);
  c.Repeat("shortest", DT_INT8, {5, 251, 513}, 1, 4, kVarying);
  c.Repeat("by_one", DT_FLOAT, {150001}, 0, 1, kOneCount);
  c.Expect("broadcast", kModest, kStepped);
  c.Repeat("in_blocks", DT_FLOAT, {2, 45001}, 1, 5, kVarying);
  c.Expect("chunks", kModest, kStepped);
  c.Repeat("past_a_buffer", DT_FLOAT, {2, 9, 5001}, 1, 4, kVarying);
  c.Repeat("groups_of_copies", DT_INT16, {3, 2503}, 0, 71, kOneCount);
  c.Repeat("slice_past_a_shard", DT_DOUBLE, {1, 70001}, 0, 3, kOneCount);
  c.Expect("streamed-shuffle", kLarge);
  c.Repeat("pairs", DT_FLOAT, {2200000}, 0, 2, kOneCount);
  c.Repeat("fives", DT_DOUBLE, {600000}, 0, 5, kOneCount);
  c.Expect("streamed-copy", kLarge);
  c.Repeat("odd_slices", DT_INT8, {2, 8501, 301}, 1, 10, kVarying);
}

void AddOthers(Catalogue& c) {
  c.Expect("few", kModest);
  c.Add(ops::kSparseReshape, "at_limits", [](Random& random) {
    Case call = MakeReshape(random, DT_INT32, 16, {2, 3, 7, 51130563}, {3, -1, 2, 7});
    call.inputs[1] = Ints(DT_INT64, {2, 3, 7, 51130563});
    call.inputs[2] = Ints(DT_INT64, {3, -1, 2, 7});
    return call;
  });
  c.Invert("at_limit", DT_INT64, 64);
  c.LinSpace("at_limit", Reals(DT_DOUBLE, {1e-310}), Reals(DT_DOUBLE, {-0.3}), 64);

  c.Expect("scalars", kModest);
  c.Reshape("past_doubles", DT_INT32, 20001, {70000000, 70000000}, {35000000, -1});
  c.Reshape("largest_size", DT_INT64, 20001, {7, 7, 73, 127, 337, 92737, 649657}, {-1, 649657});
  c.Reshape("any_rank", DT_INT64, 4001, Dims(35, 3), Dims(35, 3));
  c.Expect("vectors", kModest);
  c.Reshape("any_rank", DT_INT64, 4001, {4, 4, 4, 4, 4, 4, 4, 4, 1 << 24}, Dims(40, 2));
  c.Reshape("past_words", DT_INT32, 70001, {2, 1 << 30}, {1 << 16, -1});
  c.Reshape("largest_in_doubles", DT_INT32, 70001, {1 << 19, 1 << 30}, {1 << 30, 8, -1});
  c.Reshape("largest_size", DT_INT32, 60001, {2, 1073741823}, {3, 7, -1});
  c.Reshape("largest_int64", DT_INT64, 60001, {127, int64_t{4432676798593}}, {-1, 127});
  c.Reshape("int64_by_one", DT_INT64, 40001, {3, 5, 7, 11}, {1, 35, 1, -1});
  c.Reshape("long_rows", DT_INT32, 40001, {2, 1073741823}, {3, 1, 7, 2, 11, 31, -1});
  c.Reshape("long_rows_in_doubles", DT_INT64, 20001, {127, int64_t{4432676798593}}, {1, 127, 1, -1, 1});
  c.Reshape("longest_in_a_cycle", DT_INT32, 9001, {1 << 16, 1 << 16}, Dims(32, 2));
  c.Expect("streamed-scalars", kLarge);
  c.Reshape("int64", DT_INT64, 460001, {100003000000, 60000}, {100003000000, 3, 5, 20, -1});
  c.Expect("streamed-vectors", kLarge);
  c.Reshape("int32", DT_INT32, 920001, {30, 41, 52, 63}, {63, 52, -1});

  c.Expect("direct", kModest);
  c.Invert("local", DT_INT32, 100001, 100);
  c.Add(ops::kInvertPermutation, "transposed", [](Random&) { return MakeTransposition(DT_INT32, {37, 2100}, 5); });
  c.Add(ops::kInvertPermutation, "transposed_int64", [](Random&) {
    return MakeTransposition(DT_INT64, {1024, 45}, 0);
  });
  c.Add(ops::kInvertPermutation, "transposed_narrow", [](Random&) {
    return MakeTransposition(DT_INT32, {16, 5001}, 3);
  });
  c.Add(ops::kInvertPermutation, "cube", [](Random&) { return MakeTransposition(DT_INT32, {45, 17, 101}, 0); });
  c.Add(ops::kInvertPermutation, "bit_reversal", [](Random&) { return MakeTransposition(DT_INT32, Dims(17, 2), 0); });
  c.Add(ops::kInvertPermutation, "four_streams", [](Random&) { return MakeTransposition(DT_INT32, {20001, 4}, 0); });
  c.Expect("copies", kModest, kStepped);
  c.Invert("views", DT_INT32, 60001);
  c.Expect("marked", kModest, kStepped);
  c.Invert("views", DT_INT64, 100001, 100);
  c.Expect("copies", kModest);
  c.Invert("int32", DT_INT32, 60001);
  c.Invert("int64", DT_INT64, 70001);
  c.Expect("direct", kLarge);
  c.Invert("fetched", DT_INT32, 1100001);
  c.Expect("marked", kLarge);
  c.Invert("local", DT_INT32, 1100001, 100);
  c.Expect("windows", kLarge);
  c.Invert("int32", DT_INT32, 4200001);
  c.Invert("int64", DT_INT64, 2100001);
  c.Expect("windows", kLarge, kStepped);
  c.Invert("views", DT_INT64, 2100001);

  c.Expect("floats", kModest);
  c.LinSpace("float32", Reals(DT_FLOAT, {-3.1}), Reals(DT_FLOAT, {7.7}), 300001);
  c.LinSpace("bfloat16", Reals(DT_BFLOAT16, {3e38}), Reals(DT_BFLOAT16, {-3e38}), 300001);
  c.Expect("integers", kModest);
  c.LinSpace("int64", Ints(DT_INT64, {INT64_MAX}), Ints(DT_INT64, {INT64_MIN}), 70001);
  c.Expect("streamed-floats", kLarge);
  c.LinSpace("float64", Reals(DT_DOUBLE, {1e-310}), Reals(DT_DOUBLE, {-0.3}), 3200001);
}

}  // namespace

const std::vector<StrategyCase>& StrategyCases() {
  static const std::vector<StrategyCase> cases = [] {
    Catalogue catalogue;
    AddRepeats(catalogue);
    AddOthers(catalogue);
    return catalogue.cases;
  }();
  return cases;
}

}  // namespace aicpu::test
