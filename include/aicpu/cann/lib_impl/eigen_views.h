// A tensor's buffer, seen as an Eigen tensor.
#pragma once

#include <cstdint>
#include <vector>

#include "aicpu/cann/lib_impl/eigen.h"
#include "aicpu/tensor.h"

namespace aicpu {

// As in CANN, all but the Unaligned ones promise Eigen that the data is aligned for its vector loads.
template <typename T, int Rank = 1, typename Index = Eigen::DenseIndex>
struct TTypes {
 private:
  template <typename Element, int N, int Alignment, typename I = Index>
  using Map = Eigen::TensorMap<Eigen::Tensor<Element, N, Eigen::RowMajor, I>, Alignment>;
  template <typename Element, int Alignment>
  using ScalarMap =
      Eigen::TensorMap<Eigen::TensorFixedSize<Element, Eigen::Sizes<>, Eigen::RowMajor, Index>, Alignment>;

 public:
  using Tensor = Map<T, Rank, Eigen::Aligned>;
  using ConstTensor = Map<const T, Rank, Eigen::Aligned>;
  using Scalar = ScalarMap<T, Eigen::Aligned>;
  using ConstScalar = ScalarMap<const T, Eigen::Aligned>;
  using Flat = Map<T, 1, Eigen::Aligned>;
  using ConstFlat = Map<const T, 1, Eigen::Aligned>;
  using Vec = Map<T, 1, Eigen::Aligned>;
  using ConstVec = Map<const T, 1, Eigen::Aligned>;
  using Matrix = Map<T, 2, Eigen::Aligned>;
  using ConstMatrix = Map<const T, 2, Eigen::Aligned>;
  using Tensor32Bit = Map<T, Rank, Eigen::Aligned, int>;

  using UnalignedTensor = Map<T, Rank, Eigen::Unaligned>;
  using UnalignedConstTensor = Map<const T, Rank, Eigen::Unaligned>;
  using UnalignedScalar = ScalarMap<T, Eigen::Unaligned>;
  using UnalignedConstScalar = ScalarMap<const T, Eigen::Unaligned>;
  using UnalignedFlat = Map<T, 1, Eigen::Unaligned>;
  using UnalignedConstFlat = Map<const T, 1, Eigen::Unaligned>;
  using UnalignedVec = Map<T, 1, Eigen::Unaligned>;
  using UnalignedConstVec = Map<const T, 1, Eigen::Unaligned>;
  using UnalignedMatrix = Map<T, 2, Eigen::Unaligned>;
  using UnalignedConstMatrix = Map<const T, 2, Eigen::Unaligned>;
};

// Views of `data` with the shape of `tensor`. Both are borrowed.
class EigenTensor {
 public:
  EigenTensor(Tensor* tensor, void* data) : tensor_(tensor), data_(data) {}

  const Tensor* GetTensor() const { return tensor_; }

  // Takes the first `Rank` dims; those that the tensor lacks are 1.
  template <int Rank, typename Index = Eigen::DenseIndex>
  Eigen::DSizes<Index, Rank> AsEigenDSizes() const {
    std::vector<int64_t> dims = tensor_->GetTensorShape()->GetDimSizes();
    dims.resize(Rank, 1);
    Eigen::DSizes<Index, Rank> sizes;
    for (int axis = 0; axis < Rank; ++axis) sizes[axis] = static_cast<Index>(dims[axis]);
    return sizes;
  }

  template <int Rank, typename Index = Eigen::DenseIndex>
  Eigen::DSizes<Index, Rank> AsEigenDSizesWithPadding() const {
    return AsEigenDSizes<Rank, Index>();
  }

  template <typename T, int Rank>
  typename TTypes<T, Rank>::Tensor tensor() const {
    return typename TTypes<T, Rank>::Tensor(static_cast<T*>(data_), AsEigenDSizes<Rank>());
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
