// Whatever a message quotes, it stays short, is valid UTF-8 and shows its cause.
#include <stdexcept>

#include "support.h"

namespace aicpu {
namespace {

bool IsUtf8(const std::string& text) {
  int awaited = 0;
  for (const unsigned char byte : text) {
    if (((byte & 0xC0) == 0x80) != (awaited > 0)) return false;
    awaited = awaited > 0 ? awaited - 1 : int{byte >= 0xC0} + int{byte >= 0xE0} + int{byte >= 0xF0};
  }
  return awaited == 0;
}

// The parameter shifts the cuts across the bytes of a character.
class LongMessages : public RuntimeTest, public testing::WithParamInterface<int> {
 protected:
  LongMessages() {
    for (int i = 0; i < 10000; ++i) long_ += "\xF0\x9F\x98\x80";
    long_ = std::string(GetParam(), 'a') + long_ + std::string(GetParam(), 'z');
    SetLogSink(LogLevel::kWarning, [this](LogLevel, std::string_view message) { logged_ = message; });
  }

  void ExpectLogged(const std::string& cause) const {
    ASSERT_LT(logged_.size(), 1000U);
    EXPECT_PRED1(IsUtf8, logged_);
    EXPECT_PRED2(Contains, logged_, cause);
  }

  void ExpectError(const std::string& cause) const {
    ExpectLogged(cause);
    EXPECT_TRUE(LastErrorMessage() == logged_);
  }

  std::string long_;
  std::string logged_;
};

TEST_P(LongMessages, FromTheLibrary) {
  RunOp(long_, {}, {});
  ExpectError(": unknown op; the name must be ");
  RunOp(long_, {}, {}, {{long_, 1}, {long_, 2}});
  ExpectError(" is given twice");

  const int64_t one = 1;
  int64_t y[2];
  RunOp(ops::kScatterElements, {{&one, {1}}, {&one, {1}}, {&one, {1}}}, {{y, {1}}}, {{ops::kReduction, long_}});
  ExpectError("reduction");
  ExpectError("add");

  const std::vector<int64_t> twos(100000, 2);
  std::vector<int64_t> y_indices(100000);
  std::vector<int64_t> y_shape(100000);
  RunOp(ops::kSparseReshape, {{&one, {1, 1}}, {&one, {1}}, {twos.data(), {100000}}},
        {{y_indices.data(), {1, 100000}}, {y_shape.data(), {100000}}});
  ExpectError("[2, 2, ");

  SetVariable("AICPU_NUM_THREADS", long_.c_str());
  SetLogSink(LogLevel::kWarning, [this](LogLevel, std::string_view message) { logged_ = message; });
  GetNumThreads();
  ExpectLogged(" is ignored");
}

TEST_P(LongMessages, FromUsers) {
  const std::string message = "the start " + long_ + " the end";
  const auto expect_both_ends = [&] {
    ExpectError("the start ");
    ExpectError(" the end");
  };
  ReportError(message);
  expect_both_ends();
  RunOp(NewOp([&](CpuKernelContext&) { return ReportError(message), KERNEL_STATUS_PARAM_INVALID; }), {}, {});
  expect_both_ends();

  const std::string op = long_ + NewOpName();
  RegistCpuKernel(op, KernelOf([&](CpuKernelContext&) -> uint32_t { throw std::runtime_error(message); }));
  RunOp(op, {}, {});
  expect_both_ends();
}

INSTANTIATE_TEST_SUITE_P(Shifted, LongMessages, testing::Range(0, 4));

}  // namespace
}  // namespace aicpu
