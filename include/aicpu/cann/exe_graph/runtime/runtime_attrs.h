#pragma once

#include "aicpu/cann/exe_graph/runtime/continuous_vector.h"
#include "aicpu/cann/exe_graph/runtime/tensor.h"

namespace aicpu {
class AttrValue;
}

namespace gert {

// A node's attributes, by their position in its proto. Past the last, a getter gives null. None checks the kind.
class AICPU_API RuntimeAttrs {
 public:
  size_t GetAttrNum() const { return values_.size(); }

  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.size() ? reinterpret_cast<const T*>(values_[index].data()) : nullptr;
  }

  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const Tensor* GetTensor(size_t index) const { return GetAttrPointer<Tensor>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

  // Not in CANN: for what builds a context.
  void Append(const aicpu::AttrValue& value);

 private:
  std::vector<std::vector<char>> values_;
};

}  // namespace gert
