// The linker's --wrap sends a program's calls of these functions to the checker's `Wrapped...`, and `Real...` to the
// originals. So neither the library nor the kernel is built any differently. CMakeLists.txt reads the names from here.
#pragma once

#include <pthread.h>

#include <ctime>

#include "aicpu/kernel.h"
#include "aicpu/kernel_utils.h"

#define AICPU_WRAP(Name, symbol, ...)                           \
  __typeof__(__VA_ARGS__) Real##Name __asm__("__real_" symbol); \
  __typeof__(__VA_ARGS__) Wrapped##Name __asm__("__wrap_" symbol)

namespace aicpu_check {

// clang-format off
AICPU_WRAP(Main, "main", int(int, char**));
AICPU_WRAP(Time, "time", time_t(time_t*));
AICPU_WRAP(Lock, "pthread_mutex_lock", int(pthread_mutex_t*));
AICPU_WRAP(ParallelFor, "_ZN5aicpu14CpuKernelUtils11ParallelForERKNS_16CpuKernelContextEllRKSt8functionIFvllEE", aicpu::CpuKernelUtils::ParallelFor);
AICPU_WRAP(Regist, "_ZN5aicpu15RegistCpuKernelERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEERKSt8functionIFSt10shared_ptrINS_9CpuKernelEEvEE", aicpu::RegistCpuKernel);
AICPU_WRAP(RegistV2, "_ZN5aicpu17RegistCpuKernelV2ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEERKSt8functionIFSt10shared_ptrINS_9CpuKernelEEvEE", aicpu::RegistCpuKernelV2);
// clang-format on

}  // namespace aicpu_check
