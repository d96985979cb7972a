#pragma once

#include <cstddef>

namespace aicpu::lib_impl {

// A borrowed array.
template <typename T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(const T* items, size_t size) : items_(items), size_(size) {}
  template <size_t N>
  constexpr Span(const T (&items)[N]) : Span(items, N) {}

  constexpr size_t size() const { return size_; }
  constexpr const T& operator[](size_t i) const { return items_[i]; }
  constexpr const T* begin() const { return items_; }
  constexpr const T* end() const { return items_ + size_; }

 private:
  const T* items_ = nullptr;
  size_t size_ = 0;
};

}  // namespace aicpu::lib_impl
