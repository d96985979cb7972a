// A tensor's buffer, seen as an Eigen tensor.
#pragma once

#include <cstdint>
#include <vector>

#include "aicpu/cann/lib_impl/eigen.h"
#include "aicpu/tensor.h"

namespace aicpu {

// As in CANN, these promise Eigen that the data is aligned for its vector loads.
template <typename T, int Rank = 1, typename Index = Eigen::DenseIndex>
struct TTypes {
  using Tensor = Eigen::TensorMap<Eigen::Tensor<T, Rank, Eigen::RowMajor, Index>, Eigen::Aligned>;
  using ConstTensor = Eigen::TensorMap<Eigen::Tensor<const T, Rank, Eigen::RowMajor, Index>, Eigen::Aligned>;
  using Flat = Eigen::TensorMap<Eigen::Tensor<T, 1, Eigen::RowMajor, Index>, Eigen::Aligned>;
  using ConstFlat = Eigen::TensorMap<Eigen::Tensor<const T, 1, Eigen::RowMajor, Index>, Eigen::Aligned>;
  using Vec = Flat;
  using Matrix = Eigen::TensorMap<Eigen::Tensor<T, 2, Eigen::RowMajor, Index>, Eigen::Aligned>;
};

// Views of `data` with the shape of `tensor`. Both are borrowed.
class EigenTensor {
 public:
  EigenTensor(Tensor* tensor, void* data) : tensor_(tensor), data_(data) {}

  const Tensor* GetTensor() const { return tensor_; }

  // Takes the first `Rank` dims; those that the tensor lacks are 1.
  template <typename T, int Rank>
  typename TTypes<T, Rank>::Tensor tensor() const {
    std::vector<int64_t> dims = tensor_->GetTensorShape()->GetDimSizes();
    dims.resize(Rank, 1);
    Eigen::DSizes<Eigen::DenseIndex, Rank> sizes;
    for (int axis = 0; axis < Rank; ++axis) sizes[axis] = dims[axis];
    return typename TTypes<T, Rank>::Tensor(static_cast<T*>(data_), sizes);
  }

  template <typename T>
  typename TTypes<T>::Vec vec() const {
    return tensor<T, 1>();
  }

  template <typename T>
  typename TTypes<T>::Matrix matrix() const {
    return tensor<T, 2>();
  }

  // All the elements, whatever the rank.
  template <typename T>
  typename TTypes<T>::Flat flat() const {
    return typename TTypes<T>::Flat(static_cast<T*>(data_), tensor_->NumElements());
  }

 private:
  Tensor* tensor_;
  void* data_;
};

}  // namespace aicpu
