#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "aicpu/export.h"

namespace aicpu {

// A borrowed array that is only read.
template <typename T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(const T* items, size_t size) : items_(items), size_(size) {}
  template <size_t N>
  constexpr Span(const T (&items)[N]) : Span(items, N) {}
  // From a vector, or anything else that has data() and size().
  template <typename Array,
            typename = std::enable_if_t<std::is_convertible_v<decltype(std::declval<const Array&>().data()), const T*>>>
  constexpr Span(const Array& array) : Span(array.data(), array.size()) {}

  constexpr size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* data() const { return items_; }
  constexpr const T& operator[](size_t i) const { return items_[i]; }
  constexpr const T* begin() const { return items_; }
  constexpr const T* end() const { return items_ + size_; }

 private:
  const T* items_ = nullptr;
  size_t size_ = 0;
};

}  // namespace aicpu
