// A process-wide value that is worked out on first use.
#pragma once

#include <atomic>

namespace aicpu::lib_impl {

// Unlike a function-local static, this takes no lock, so a fork during the first use cannot hang the child. Two
// threads may both call kDefault. -1 is not a value: it marks "not yet".
template <typename T, T (*kDefault)()>
class Setting {
 public:
  T Get() {
    T value = value_.load(std::memory_order_relaxed);
    if (value != kUnset) return value;
    const T computed = kDefault();
    return value_.compare_exchange_strong(value, computed) ? computed : value;
  }

  void Set(T value) { value_.store(value); }
  void Reset() { Set(kUnset); }

 private:
  static constexpr T kUnset = static_cast<T>(-1);
  std::atomic<T> value_{kUnset};
};

}  // namespace aicpu::lib_impl
