// Each strategy of each op gives the reference's bits, on every machine's plans, notices a bad value, and fits a
// small stack.
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>

#include "support/forcing.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

// Returns the strategies that ran on several threads, by their names in the log.
std::set<std::string> ExpectEachStrategyRight(Random& random, Layouts layouts, const Case& call,
                                              const std::vector<Value>& expected) {
  std::set<std::string> threaded;
  ForEachStrategy(random, layouts, call, expected, [&](const ViewedCall& viewed, const std::string& strategy) {
    const Plans plans;
    ASSERT_EQ(viewed.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
    EXPECT_GT(plans.strategies.count(strategy) + plans.strategies.count("streamed-" + strategy), 0U);
    EXPECT_TRUE(viewed.OutputsAre(expected));
    EXPECT_TRUE(viewed.NothingElseChanged());
    threaded.insert(plans.threaded.begin(), plans.threaded.end());
  });
  return threaded;
}

// Spoils one index or count, so that no check of another can stand in for its own. Returns part of the message, or
// nothing if the call has no such value.
std::string SpoilOneValue(Random& random, Case& call) {
  Value& values = call.inputs[call.op == ops::kScatterElements || call.op == ops::kRepeatInterleave ? 1 : 0];
  if (call.op == ops::kLinSpace || values.size() == 0 || !IsOneOf(values.dtype, kIndexTypes)) return "";
  const int64_t at = random.OneIn(2) ? values.size() - 1 : random.Between(0, values.size() - 1);
  if (call.op == ops::kRepeatInterleave) {
    values.SetInt(at, -1);
    return " = -1, but a count must be at least 0";
  }
  if (call.op == ops::kInvertPermutation && at > 0 && random.OneIn(2)) {
    values.SetInt(at, values.Int(0));
    return "x[" + std::to_string(at) + "] = " + std::to_string(values.Int(0)) + " repeats x[0]";
  }
  const Dims& dims = call.inputs[0].dims;
  const auto rank = static_cast<int64_t>(dims.size());
  const int64_t length = call.op == ops::kSparseReshape ? call.inputs[1].Int(at % dims[1])
                         : rank == 0                    ? 1
                                                        : dims[(call.axis.value_or(0) + rank) % rank];
  // Past 32 bits, an index that is checked after narrowing would look fine.
  const int64_t too_wide = values.width() == 8 ? std::max(length, (int64_t{1} << 62) + 1) : INT32_MAX;
  const auto bad = random.Pick<int64_t>({too_wide, length, -length - 1});
  values.SetInt(at, bad);
  return " = " + std::to_string(bad) + " is outside";
}

void ExpectEachStrategyToRefuse(Random& random, Layouts layouts, Case call, const std::vector<Value>& outputs) {
  const std::string message = SpoilOneValue(random, call);
  if (message.empty()) return;
  const auto expect_refusal = [&](const ViewedCall& viewed, const std::string& /*strategy*/) {
    ASSERT_EQ(viewed.Run(), KERNEL_STATUS_PARAM_INVALID);
    EXPECT_NE(LastErrorMessage().find(message), std::string::npos) << LastErrorMessage() << " lacks " << message;
    EXPECT_TRUE(viewed.NothingElseChanged(/*failed=*/true));
  };
  // A call may be refused before it is planned, and then has no strategies.
  expect_refusal(ViewedCall(random, layouts, call, outputs), "");
  ForEachStrategy(random, layouts, call, outputs, expect_refusal);
}

class EveryStrategy : public testing::TestWithParam<std::string> {};

TEST_P(EveryStrategy, IsRightOnRandomCalls) {
  Random random(1);
  size_t threaded = 0;
  for (const NamedMachine& machine : {kZen, kSkylake, kArm, kSmall, kTiny, kTiny}) {
    for (int i = 0; i < 50 && !HasFailure(); ++i) {
      const Case call = AnyCase(random, GetParam(), i % 10 == 0 ? 200000 : i % 2 == 0 ? 20000 : 300);
      SCOPED_TRACE(call);
      SCOPED_TRACE((Setting{machine, random.Pick<int>({1, 2, 7})}).Apply());
      const std::vector<Value> expected = Reference(call).value();
      for (Layouts layouts : {Layouts::kDense, Layouts::kRandom}) {
        threaded += ExpectEachStrategyRight(random, layouts, call, expected).size();
      }
      ExpectEachStrategyToRefuse(random, i % 4 < 2 ? Layouts::kDense : Layouts::kRandom, call, expected);
    }
  }
  EXPECT_GT(threaded, 10U);
}

INSTANTIATE_TEST_SUITE_P(Of, EveryStrategy, testing::ValuesIn(kOps), [](const auto& param) { return param.param; });

// For the calls at the limits of an op's loops, which random ones seldom draw. `wanted` must all run on several
// threads.
void ExpectEachStrategyRightOn(Random& random, const std::vector<Case>& calls, const std::set<std::string>& wanted) {
  std::set<std::string> missing = wanted;
  for (const Case& call : calls) {
    SCOPED_TRACE(call);
    const std::vector<Value> expected = Reference(call).value();
    for (const auto& [layouts, machine] :
         {std::pair{Layouts::kDense, kTiny}, {Layouts::kRandom, kTiny}, {Layouts::kStepped, kSkylake}}) {
      SCOPED_TRACE((Setting{machine, 7}).Apply());
      for (const std::string& ran : ExpectEachStrategyRight(random, layouts, call, expected)) missing.erase(ran);
    }
    ExpectEachStrategyToRefuse(random, Layouts::kDense, call, expected);
  }
  EXPECT_EQ(missing, std::set<std::string>());
}

bool HasShuffles() { return lib_impl::ActiveIsa() != lib_impl::Isa::kBaseline; }

TEST(AtTheirLimits, RepeatInterleave) {
  Random random(2);
  const auto same = [&](DataType dtype, const Dims& dims, int64_t axis, int64_t count) {
    return MakeRepeat(random, dtype, dims, axis, count, /*varying=*/false);
  };
  const auto varying = [&](DataType dtype, const Dims& dims, int64_t axis, int64_t count) {
    return MakeRepeat(random, dtype, dims, axis, count, /*varying=*/true);
  };
  Case long_runs_and_gaps = varying(DT_INT16, {2, 20001}, 1, 0);
  for (int64_t at : {4100, 4101, 19999}) long_runs_and_gaps.inputs[1].SetInt(at, at == 4101 ? 1 : 7000 + at);
  std::set<std::string> wanted = {"stamp", "chunks", "streamed-chunks"};
  if (HasShuffles()) wanted.insert({"shuffle", "streamed-shuffle", "broadcast", "replay"});
  ExpectEachStrategyRightOn(random, {same(DT_UINT8, {31, 500, 3}, 1, 2),   same(DT_FLOAT, {20000}, 0, 2),
                                     same(DT_DOUBLE, {901}, 0, 16),        same(DT_INT8, {2001}, 0, 37),
                                     same(DT_INT8, {501}, 0, 129),         same(DT_COMPLEX128, {2001}, 0, 3),
                                     same(DT_COMPLEX128, {3}, 0, 3001),    same(DT_FLOAT, {75, 128}, 0, 3),
                                     same(DT_FLOAT, {50001}, 0, 1),        same(DT_INT16, {2, 503}, 0, 71),
                                     same(DT_DOUBLE, {1, 20001}, 0, 3),    varying(DT_FLOAT, {3001, 6}, 1, 3),
                                     varying(DT_INT8, {20001, 2}, 1, 3),   varying(DT_INT16, {9, 1365, 3}, 1, 5),
                                     varying(DT_INT8, {9, 501}, 1, 40),    varying(DT_COMPLEX128, {20, 301}, 1, 4),
                                     varying(DT_INT8, {3, 601, 17}, 1, 4), varying(DT_INT8, {2, 41, 513}, 1, 4),
                                     varying(DT_FLOAT, {90001}, 0, 1),     long_runs_and_gaps},
                            wanted);
}

TEST(AtTheirLimits, RepeatInterleaveOfRowsWithGaps) {
  Random random(7);
  for (int64_t count : {1, 2, 3, 4, 7, 16, 17}) {
    for (const Dims& dims : {Dims{3, 301, 16}, Dims{2, 9, 1040}, Dims{500, 4, 4}}) {
      const DataType dtype = random.Pick<DataType>({DT_INT8, DT_INT16, DT_FLOAT});
      const Case call = MakeRepeat(random, dtype, dims, dims[2] == 4 ? 1 : 2, count, /*varying=*/false);
      SCOPED_TRACE(call);
      const std::vector<Value> expected = Reference(call).value();
      // Few layouts have a dense y, and an x with gaps only between its rows.
      for (int layout = 0; layout < 20; ++layout) {
        SCOPED_TRACE((Setting{layout % 2 == 0 ? kZen : kUncached, 3}).Apply());
        const ViewedCall viewed(random, Layouts::kRandom, call, expected);
        ASSERT_EQ(viewed.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
        EXPECT_TRUE(viewed.OutputsAre(expected)) << viewed;
        EXPECT_TRUE(viewed.NothingElseChanged()) << viewed;
      }
    }
  }
}

TEST(AtTheirLimits, SparseReshape) {
  Random random(3);
  const auto reshape = [&](DataType dtype, const Dims& from, const Dims& to) {
    return MakeReshape(random, dtype, 6001, from, to);
  };
  // The largest sizes for 32-bit lanes, for doubles and for int64; sizes just past them; and the longest rows.
  ExpectEachStrategyRightOn(
      random,
      {reshape(DT_INT32, {2, 1073741823}, {3, 7, -1}), reshape(DT_INT32, {2, 1073741823}, {3, 1, 7, 2, 11, 31, -1}),
       reshape(DT_INT32, {2, 1 << 30}, {1 << 16, -1}), reshape(DT_INT32, {1 << 19, 1 << 30}, {1 << 30, 8, -1}),
       reshape(DT_INT64, {127, 4432676798593}, {-1, 127}), reshape(DT_INT64, {127, 4432676798593}, {1, 127, 1, -1, 1}),
       reshape(DT_INT32, {70000000, 70000000}, {35000000, -1}),
       reshape(DT_INT64, {7, 7, 73, 127, 337, 92737, 649657}, {-1, 649657}),
       reshape(DT_INT32, {1 << 16, 1 << 16}, Dims(16, 4)), reshape(DT_INT64, Dims(35, 3), Dims(35, 3)),
       reshape(DT_INT64, {4, 4, 4, 4, 4, 4, 4, 4, 1 << 24}, Dims(40, 2))},
      {"scalars", "streamed-scalars", HasShuffles() ? "streamed-vectors" : "scalars"});
}

// Shuffles blocks of this length, and turns some of them round.
Case MakeRuns(Random& random, DataType dtype, int64_t blocks, int64_t length) {
  Value x(dtype, {blocks * length});
  int64_t at = 0;
  for (int64_t block : random.Permutation(blocks)) {
    const bool falls = random.OneIn(2);
    for (int64_t i = 0; i < length; ++i) x.SetInt(at++, block * length + (falls ? length - 1 - i : i));
  }
  return {ops::kInvertPermutation, {x}};
}

TEST(AtTheirLimits, InvertPermutationInRuns) {
  Random random(8);
  // The samples miss its last tenth, which has too many runs to list.
  Case mostly_sorted = MakeRuns(random, DT_INT32, 1, 50000);
  Value& x = mostly_sorted.inputs[0];
  const Value sorted = x;
  for (int64_t i = 45000; i < 50000; ++i) x.SetInt(i, sorted.Int(i ^ 1));
  for (const Case& call : {MakeRuns(random, DT_INT32, 1, 70001), MakeRuns(random, DT_INT64, 9, 4099),
                           MakeRuns(random, DT_INT32, 20, 2048), mostly_sorted}) {
    ExpectEachStrategyRightOn(random, {call}, {"runs"});
  }
}

TEST(EveryInversion, RefusesRunsThatDoNotTile) {
  constexpr int64_t kLength = 5000;
  Random random(9);
  SCOPED_TRACE((Setting{kZen, 2}).Apply());
  for (const auto& [begins, direction] : {std::pair{Dims{0, 0}, 1},
                                          {{0, kLength - 1}, 1},
                                          {{0, kLength + 1}, 1},
                                          {{1, kLength + 1}, 1},
                                          {{kLength - 2, 2 * kLength - 2}, -1},
                                          {{0, INT32_MAX - 9}, 1}}) {
    Value x(DT_INT32, {2 * kLength});
    for (int64_t i = 0; i < x.size(); ++i) x.SetInt(i, begins[i / kLength] + i % kLength * direction);
    const Case call = {ops::kInvertPermutation, {x}};
    ForEachStrategy(random, Layouts::kDense, call, {x}, [&](const ViewedCall& viewed, const std::string& strategy) {
      EXPECT_EQ(viewed.Run(), KERNEL_STATUS_PARAM_INVALID) << strategy;
      EXPECT_TRUE(viewed.NothingElseChanged(/*failed=*/true)) << strategy;
    });
  }
}

TEST(AtTheirLimits, InvertPermutation) {
  Random random(4);
  std::set<std::string> wanted = {"direct", "columns", "marked", "copies", "windows"};
  if (HasShuffles()) wanted.insert("owners");
  ExpectEachStrategyRightOn(random,
                            {MakeInvert(random, DT_INT32, 140001), MakeInvert(random, DT_INT64, 131072),
                             MakeInvert(random, DT_INT64, 70001, /*reach=*/100),
                             MakeTransposition(DT_INT32, {37, 1100}, 5), MakeTransposition(DT_INT64, {1024, 45}, 0),
                             MakeTransposition(DT_INT32, {16, 2001}, 3), MakeTransposition(DT_INT32, {45, 17, 31}, 0),
                             MakeTransposition(DT_INT32, Dims(14, 2), 0), MakeTransposition(DT_INT32, {5001, 4}, 0)},
                            wanted);
}

TEST(EveryInversion, RefusesValuesThatLookRightInPart) {
  constexpr int64_t kCount = 140001;
  Random random(6);
  SCOPED_TRACE((Setting{kZen, 2}).Apply());
  const Case good = MakeInvert(random, DT_INT64, kCount);
  const std::vector<Value> outputs = Reference(good).value();
  const auto expect_refusal = [&](const std::string& message, const auto& spoil) {
    Case call = good;
    spoil(call.inputs[0]);
    ForEachStrategy(random, Layouts::kDense, call, outputs, [&](const ViewedCall& viewed, const std::string& strategy) {
      ASSERT_EQ(viewed.Run(), KERNEL_STATUS_PARAM_INVALID) << strategy;
      EXPECT_NE(LastErrorMessage().find(message), std::string::npos) << LastErrorMessage();
      EXPECT_TRUE(viewed.NothingElseChanged(/*failed=*/true)) << strategy;
    });
  };
  for (int64_t at : {int64_t{0}, int64_t{70005}, kCount - 1}) {
    // The low word is right.
    expect_refusal("is outside", [&](Value& x) { x.SetInt(at, x.Int(at) + (int64_t{1} << 32)); });
    // Every window still gets as many values as it has cells.
    expect_refusal("repeats", [&](Value& x) { x.SetInt(at, x.Int(at) ^ 1); });
  }
  // The last window gets them all.
  expect_refusal("repeats", [&](Value& x) {
    for (int64_t i = 0; i < kCount; ++i) x.SetInt(i, kCount - 1);
  });
}

TEST(AtTheirLimits, LinSpace) {
  Random random(5);
  const auto between = [](const Value& start, const Value& stop) {
    return Case{ops::kLinSpace, {start, stop, Ints(DT_INT64, {30001})}};
  };
  ExpectEachStrategyRightOn(
      random,
      {between(Reals(DT_FLOAT, {-3.1}), Reals(DT_FLOAT, {7.7})),
       between(Reals(DT_BFLOAT16, {3e38}), Reals(DT_BFLOAT16, {-3e38})),
       between(Reals(DT_DOUBLE, {1e-310}), Reals(DT_DOUBLE, {-0.3})),
       between(Reals(DT_DOUBLE, {1e-310}), Reals(DT_DOUBLE, {-3e-308})),
       between(Reals(DT_FLOAT16, {-700}), Reals(DT_FLOAT16, {0.3})),
       between(Ints(DT_INT8, {-128}), Ints(DT_INT8, {127})), between(Ints(DT_INT16, {3}), Ints(DT_INT16, {-2})),
       between(Ints(DT_UINT32, {UINT32_MAX}), Ints(DT_UINT32, {5})),
       between(Ints(DT_INT64, {INT64_MAX}), Ints(DT_INT64, {INT64_MIN}))},
      {"vectors", "streamed-vectors"});
}

// A repeat first adds up its counts, and then writes its runs. Between the two, this makes some counts unreadable.
class HidingExecutor : public Executor {
 public:
  HidingExecutor(uint8_t* hidden, size_t bytes) : hidden_(hidden), bytes_(bytes) {}
  ~HidingExecutor() override { mprotect(hidden_, bytes_, PROT_READ | PROT_WRITE); }

  int NumThreads() const override { return 64; }
  void Run(int tasks, const std::function<void(int)>& task) override {
    if (++runs == 2) mprotect(hidden_, bytes_, PROT_NONE);
    for (int i = 0; i < tasks; ++i) task(i);
  }

  int runs = 0;

 private:
  uint8_t* hidden_;
  size_t bytes_;
};

// If one shard walked the zeros beside the run that it writes, each would, and more threads would take more time.
TEST(OneLongRun, IsWrittenWithoutReadingTheZeroCountsAroundIt) {
  constexpr int64_t kCounts = 1 << 16, kCopies = 1 << 14, kCountBytes = kCounts * 8, kVisibleBytes = 1 << 16;
  Setting{kTiny, 1}.Apply();
  const GuardedBuffer counts(kCountBytes, 8, GuardedBuffer::Placement::kAtStart);
  const std::vector<int32_t> x(kCounts + 64, 7);
  for (const int64_t at : {int64_t{0}, kCounts - 1}) {
    std::memset(counts.data(), 0, kCountBytes);
    std::memcpy(counts.data() + at * 8, &kCopies, 8);
    for (const int64_t columns : {1, 64}) {
      for (const int64_t stride : {1, 0}) {
        std::vector<int32_t> y(kCopies * columns);
        const auto run = [&] {
          HidingExecutor executor(counts.data() + (at == 0 ? kVisibleBytes : 0), kCountBytes - kVisibleBytes);
          std::fill(y.begin(), y.end(), 0);
          EXPECT_EQ(RunOpWith({&executor}, ops::kRepeatInterleave,
                              {{x.data(), {kCounts, columns}, {stride, 1}}, {DT_INT64, counts.data(), {kCounts}}},
                              {{y.data(), {kCopies, columns}}}, {{"axis", 0}}),
                    KERNEL_STATUS_OK);
          EXPECT_EQ(std::count(y.begin(), y.end(), 7), kCopies * columns);
          return executor.runs;
        };
        ForEachStrategy(run, [&](const std::string& strategy) { EXPECT_EQ(run(), strategy == "plain" ? 1 : 2); });
      }
    }
  }
}

// The docs promise that a stack of 32 KiB is enough. The rest of that is for the thread's own record, and for the
// caller's frames, such as Python's.
constexpr size_t kStackForTheLibrary = 22 << 10;

// Runs `body` on a stack of its own, and returns how much of that it used.
size_t StackUsedBy(const std::function<void()>& body) {
  static const std::function<void()>* running = nullptr;
  running = &body;
  const GuardedBuffer stack(1 << 17, 64, GuardedBuffer::Placement::kAtStart);
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {stack.data(), 0, stack.size()};
  callee.uc_link = &caller;
  makecontext(
      &callee, [] { (*running)(); }, 0);
  swapcontext(&caller, &callee);
  uint8_t* const top = stack.data() + stack.size();
  return top - std::find_if(stack.data(), top, [](uint8_t byte) { return byte != GuardedBuffer::kPattern; });
}

TEST(Stack, IsEnoughForEveryStrategy) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the sanitizers make frames larger";
#endif
  Random random(1);
  size_t most = 0;
  const auto expect_to_fit = [&](const ViewedCall& viewed, const std::string& /*strategy*/) {
    uint32_t status = ~0U;
    const size_t used = StackUsedBy([&] { status = viewed.Run(); });
    EXPECT_LE(status, KERNEL_STATUS_PARAM_INVALID);
    EXPECT_LE(used, kStackForTheLibrary);
    most = std::max(most, used);
  };
  Setting{kTiny, 7}.Apply();
  ForRandomCalls(random, 25, 50000, [&](Case call, const std::vector<Value>& expected) {
    for (Layouts layouts : {Layouts::kDense, Layouts::kRandom}) {
      ForEachStrategy(random, layouts, call, expected, expect_to_fit);
    }
    Value& values = call.inputs[call.op == ops::kScatterElements || call.op == ops::kRepeatInterleave ? 1 : 0];
    if (values.size() == 0 || !IsOneOf(values.dtype, kIndexTypes)) return;
    values.SetInt(0, INT32_MIN);
    expect_to_fit(ViewedCall(random, Layouts::kRandom, call, expected), "");
  });
  RecordProperty("most_stack_bytes", static_cast<int>(most));
}

}  // namespace
}  // namespace aicpu::test
