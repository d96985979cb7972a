#include "utils/short_tests.h"

TEST_F(Op, Length_OfString) {
  std::string text(100, 'a');
  In("x", DT_STRING, {1}, &text).Out("y", DT_INT64, {}, y).Expect();
}
