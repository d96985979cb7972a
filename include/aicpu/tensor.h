#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/types.h"

namespace aicpu {

namespace lib_impl {
struct Access;
}

// The dims and format of a tensor. A dim of -1 is unknown, and the dims {-2} mean an unknown rank.
// This is a handle: a copy aliases the original.
class AICPU_API TensorShape {
 public:
  TensorShape(const TensorShape&) = default;
  TensorShape& operator=(const TensorShape& other);
  ~TensorShape() = default;

  std::vector<int64_t> GetDimSizes() const;
  void SetDimSizes(const std::vector<int64_t>& dims);

  // The rank.
  int32_t GetDims() const;
  // 0 if there is no such dim.
  int64_t GetDimSize(int32_t index) const;
  // -1 if a dim is negative or the product overflows.
  int64_t NumElements() const;

  // A flag for kernels to read. Nothing else looks at it.
  bool GetUnknownRank() const;
  void SetUnknownRank(bool unknown);

  Format GetFormat() const;
  void SetFormat(Format format);

 private:
  friend struct lib_impl::Access;
  struct State;
  AICPU_HIDDEN explicit TensorShape(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

// A dense, row-major view of a buffer that the caller owns. NodeDef and CpuKernelUtils make them.
// This is a handle: a copy aliases the original.
class AICPU_API Tensor {
 public:
  Tensor(const Tensor&) = default;
  Tensor& operator=(const Tensor& other);
  ~Tensor() = default;

  void* GetData() const;
  void SetData(void* data);

  DataType GetDataType() const;
  void SetDataType(DataType dtype);

  // The buffer's bytes, as last set: it does not follow the shape.
  uint64_t GetDataSize() const;
  void SetDataSize(uint64_t bytes);

  // A live, writable view. Never null.
  std::shared_ptr<TensorShape> GetTensorShape() const;
  // Copies all of the shape. False if `shape` is null.
  bool SetTensorShape(const TensorShape* shape);

  // -1 if a dim is negative or the product overflows.
  int64_t NumElements() const;
  // Elements times width, or -1 if either is unknown or the product overflows.
  int64_t CalcDataSizeByShape() const;

 private:
  friend struct lib_impl::Access;
  struct State;
  AICPU_HIDDEN explicit Tensor(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace aicpu
