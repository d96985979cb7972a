#pragma once

#include <cstddef>
#include <memory>

namespace aicpu::lib_impl {

// An array of a fixed size, which allocates only if that is above kInline. Its items are default-initialized.
template <typename T, size_t kInline>
class SmallArray {
 public:
  explicit SmallArray(size_t size)
      : heap_(size > kInline ? new T[size] : nullptr), begin_(heap_ ? heap_.get() : inline_), end_(begin_ + size) {}
  SmallArray(const SmallArray&) = delete;
  SmallArray& operator=(const SmallArray&) = delete;

  size_t size() const { return end_ - begin_; }
  T& operator[](size_t i) const { return begin_[i]; }
  T* begin() const { return begin_; }
  T* end() const { return end_; }

 private:
  std::unique_ptr<T[]> heap_;
  T* begin_;
  T* end_;
  T inline_[kInline];
};

}  // namespace aicpu::lib_impl
