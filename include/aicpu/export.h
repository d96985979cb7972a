// The library is built with hidden visibility. AICPU_API marks what it exports, and AICPU_HIDDEN the
// private parts of an exported class.
#pragma once

#define AICPU_API __attribute__((visibility("default")))
#define AICPU_HIDDEN __attribute__((visibility("hidden")))
