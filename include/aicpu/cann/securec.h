// The two bounds-checked functions of libsecurec that kernels use. This header is C as well as C++.
#pragma once

// NOLINTBEGIN(modernize-*)
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "aicpu/export.h"

#ifndef EOK
#define EOK 0
#endif
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

#ifdef __cplusplus
extern "C" {
#endif

typedef int errno_t;

// The symbols have names of their own, so that a program can link the real libsecurec too.
// A refused call overwrites all `capacity` bytes, if `dst` and `capacity` themselves are sound.
AICPU_API errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t count) __asm__("aicpu_memcpy_s");
AICPU_API errno_t memset_s(void* dst, size_t capacity, int value, size_t count) __asm__("aicpu_memset_s");

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)
