#include <gtest/gtest.h>

TEST(Inference, FailsForItsOwnReasons) { FAIL(); }
