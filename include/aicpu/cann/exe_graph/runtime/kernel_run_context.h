// What every context begins with. CANN's tests cast a context to this, and null an input's pointer to hide the input.
#pragma once

#include <cstddef>

#include "aicpu/export.h"

struct AsyncAnyValue {
  union {
    void* pointer;
  } data;
};

struct KernelRunContext {
  size_t input_size;
  AsyncAnyValue** values;
};
