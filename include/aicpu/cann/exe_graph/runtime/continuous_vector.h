// The lists that RuntimeAttrs gives. Each is a header, with its elements right after it.
#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"

namespace gert {

// Strings lie one after another, each with its final zero.
class ContinuousVector {
 public:
  ContinuousVector(const ContinuousVector&) = delete;
  ContinuousVector& operator=(const ContinuousVector&) = delete;

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return capacity_; }
  const void* GetData() const { return this + 1; }

 private:
  size_t capacity_;
  size_t size_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

// A list of lists. Its elements are the distances in bytes from itself to each.
class ContinuousVectorVector : public TypedContinuousVector<size_t> {
 public:
  const ContinuousVector* Get(size_t index) const {
    if (index >= GetSize()) return nullptr;
    return reinterpret_cast<const ContinuousVector*>(reinterpret_cast<const char*>(this) + GetData()[index]);
  }
};

}  // namespace gert
