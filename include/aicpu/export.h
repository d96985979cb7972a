// The library is built with hidden visibility. AICPU_API marks what it exports.
#pragma once

#define AICPU_API __attribute__((visibility("default")))
