// This program links mock_libsecurec.cc too, so every test here also shows that the two do not clash.
#include "securec.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

bool ReachesMockLibsecurec();

namespace {

static_assert(std::is_same_v<errno_t, int> && EOK == 0 && SECUREC_MEM_MAX_LEN == 0x7fffffffUL);

// The code that `call` returns, and the buffer that it leaves, with a dot for each zero.
template <typename Call>
std::string Outcome(const Call& call) {
  std::string buffer = "abcdef";
  const errno_t code = call(buffer.data());
  std::replace(buffer.begin(), buffer.end(), '\0', '.');
  return std::to_string(code) + " " + buffer;
}

#define OUTCOME(call) Outcome([]([[maybe_unused]] char* dst) { return call; })

TEST(Securec, LeavesTheRealLibrarysSymbolsAlone) { EXPECT_TRUE(ReachesMockLibsecurec()); }

TEST(Securec, Copies) {
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, "xyz", 3)), "0 xyzdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, SECUREC_MEM_MAX_LEN, "xyz", 1)), "0 xbcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, dst + 1, 0)), "0 abcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, dst, 4)), "0 abcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 6, dst + 3, 3)), "0 defdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst + 3, 3, dst, 3)), "0 abcabc");
}

TEST(Securec, RefusesACopyForItsFirstFault) {
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 0, "x", 0)), "34 abcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, SECUREC_MEM_MAX_LEN + 1, "x", 1)), "34 abcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(nullptr, 0, nullptr, 1)), "34 abcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(nullptr, 1, nullptr, 2)), "22 abcdef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, nullptr, 5)), "150 ....ef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, nullptr, 0)), "150 ....ef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, dst + 1, 5)), "162 ....ef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst, 4, dst + 2, 3)), "182 ....ef");
  EXPECT_EQ(OUTCOME(memcpy_s(dst + 2, 3, dst, 3)), "182 ab...f");
}

TEST(Securec, Fills) {
  EXPECT_EQ(OUTCOME(memset_s(dst, 4, 'x', 3)), "0 xxxdef");
  EXPECT_EQ(OUTCOME(memset_s(dst, 0, 'x', 0)), "0 abcdef");
  EXPECT_EQ(OUTCOME(memset_s(dst, 0, 'x', 1)), "34 abcdef");
  EXPECT_EQ(OUTCOME(memset_s(nullptr, 0, 'x', 0)), "34 abcdef");
  EXPECT_EQ(OUTCOME(memset_s(dst, SECUREC_MEM_MAX_LEN + 1, 'x', 1)), "34 abcdef");
  EXPECT_EQ(OUTCOME(memset_s(nullptr, 4, 'x', 5)), "22 abcdef");
  EXPECT_EQ(OUTCOME(memset_s(dst, 4, 'x', 5)), "162 xxxxef");
}

}  // namespace
