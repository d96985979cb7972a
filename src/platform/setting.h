// A process-wide value that is worked out on first use.
#pragma once

#include <atomic>

#include "platform/cancellation.h"

namespace aicpu::lib_impl {

// Unlike a function-local static, this takes no lock, so a fork during the first use cannot hang the child. Two
// threads may both call kDefault. A value of -1 means that it has not been worked out yet.
template <typename T, T (*kDefault)()>
class Setting {
 public:
  T Get() {
    const T value = value_.load(std::memory_order_relaxed);
    return value != kUnset ? value : WorkOut();
  }

  void Set(T value) { value_.store(value); }
  void Reset() { Set(kUnset); }

 private:
  static constexpr T kUnset = static_cast<T>(-1);

  [[gnu::cold, gnu::noinline]] T WorkOut() {
    const CancellationDeferred deferred;  // kDefault may read files, or print
    const T computed = kDefault();
    T value = kUnset;
    return value_.compare_exchange_strong(value, computed) ? computed : value;
  }

  std::atomic<T> value_{kUnset};
};

}  // namespace aicpu::lib_impl
