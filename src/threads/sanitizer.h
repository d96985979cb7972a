// Tells ThreadSanitizer of an order that it cannot see, when a program is built with it and this library is not.
#pragma once

#ifdef __has_feature
#define AICPU_SANITIZER_SEES_ATOMICS __has_feature(thread_sanitizer)
#elif defined(__SANITIZE_THREAD__)
#define AICPU_SANITIZER_SEES_ATOMICS 1
#else
#define AICPU_SANITIZER_SEES_ATOMICS 0
#endif

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void* address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void* address);
}

namespace aicpu::lib_impl {

// What a thread did before its Released(p) happens before what another does after a later Acquired(p). In a library
// that is built with the sanitizer these do nothing, as they could only hide its own faults.
inline void Released(void* address) {
  if (!AICPU_SANITIZER_SEES_ATOMICS && __tsan_release != nullptr) __tsan_release(address);
}

inline void Acquired(void* address) {
  if (!AICPU_SANITIZER_SEES_ATOMICS && __tsan_acquire != nullptr) __tsan_acquire(address);
}

}  // namespace aicpu::lib_impl
