#pragma once

#include "aicpu/cann/exe_graph/runtime/storage_format.h"
#include "aicpu/cann/exe_graph/runtime/storage_shape.h"

namespace gert {

// Under kFollowing, a tensor's data comes right after the Tensor itself.
enum TensorPlacement { kOnDeviceHbm = 0, kOnHost = 1, kFollowing = 2, kTensorPlacementEnd = 4 };

// A borrowed buffer. CANN's second argument, a function that manages the buffer, has to be null here.
class TensorData {
 public:
  TensorData(void* address = nullptr, std::nullptr_t /*manager*/ = nullptr) : address_(address) {}
  TensorData(void* address, std::nullptr_t /*manager*/, size_t size, TensorPlacement placement)
      : address_(address), size_(size), placement_(placement) {}

  void* GetAddr() const { return address_; }
  size_t GetSize() const { return size_; }
  TensorPlacement GetPlacement() const { return placement_; }

 private:
  void* address_;
  size_t size_ = 0;
  TensorPlacement placement_ = kTensorPlacementEnd;
};

// CANN's tests pass a Shape* or a StorageShape* as a Tensor*, so all three begin with the origin shape. For the same
// reason, what is handed a Tensor* reads no more of it than it is asked to.
class AICPU_API Tensor : public StorageShape, public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType dtype,
         void* address)
      : StorageShape(shape), CompileTimeTensorDesc(dtype, format), data_(address, nullptr, GetSize(), placement) {}

  // One zeroed buffer of `total_size` bytes: a Tensor of rank 0, then room for `count` elements. Null if there is no
  // such size.
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t count, ge::DataType dtype, size_t& total_size);

  const StorageShape& GetShape() const { return *this; }
  StorageShape& GetShape() { return *this; }

  // The elements of the storage shape, and their bytes: 0 if those are unknown.
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const;

  // Null if the value is unknown.
  const void* GetAddr() const { return GetPlacement() == kFollowing ? this + 1 : data_.GetAddr(); }
  void* GetAddr() { return GetPlacement() == kFollowing ? this + 1 : data_.GetAddr(); }
  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <typename T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }

  TensorPlacement GetPlacement() const { return data_.GetPlacement(); }
  const TensorData& GetTensorData() const { return data_; }
  void SetData(const TensorData& data) { data_ = data; }

 private:
  TensorData data_;
};

}  // namespace gert
