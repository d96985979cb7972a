// The library is built with hidden visibility. AICPU_API marks what it exports, and AICPU_HIDDEN the
// private parts of an exported class.
#pragma once

// Only a missing file stops the compiler at once: after an #error, it would go on to pages of others.
#if defined(__cplusplus) && __cplusplus < 201703L
#include "aicpu needs C++17 or later, so compile with -std=c++17"
#endif

#define AICPU_API __attribute__((visibility("default")))
#define AICPU_HIDDEN __attribute__((visibility("hidden")))
