// PyTorch's tensors, as seen through DLPack's exchange API, which needs none of PyTorch's headers.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstdint>
#include <optional>

#include "aicpu/types.h"

namespace aicpu::torch {

namespace nb = nanobind;

// A view of a CPU tensor. It borrows the data, and has its own dims and strides, so it can be reshaped freely.
struct View {
  static constexpr int kMaxRank = 32;

  int64_t Count() const;

  DataType dtype = DT_UNDEFINED;
  char* data = nullptr;
  int rank = 0;
  std::array<int64_t, kMaxRank> dims = {};
  std::array<int64_t, kMaxRank> strides = {};  // in elements
};

// Finds the exchange API and the types of the module `torch`. It must come before any other function here.
void BindTensors(nb::handle torch);

// Nothing if `object` is not a dense CPU tensor of a rank and a dtype that the library has.
std::optional<View> TryViewOf(nb::handle object);

// The same, but a ValueError takes the place of nothing.
View ViewOf(nb::handle object);

// False for a tensor of a subclass, whose __torch_function__ would see any method that a kernel calls on it.
bool IsPlainTensor(nb::handle object);

// A contiguous tensor with the dtype of `like` and the dims of `shape`. Null if `like` is not a plain tensor.
nb::object NewEmpty(nb::handle like, const View& shape);

// Whether dim `first` and those after it have exactly the strides that a new tensor would give them.
bool IsDenseFrom(const View& tensor, int first);

// Makes one dim of the `count` dims from `first`, or inserts a dim of 1 if `count` is 0. False if no stride can do it.
bool MergeDims(View& tensor, int first, int count);

// Expands `tensor` to the dims of `shape` by NumPy's rules. False if they do not allow it.
bool Broadcast(View& tensor, const View& shape);

}  // namespace aicpu::torch
