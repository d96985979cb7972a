#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/tensor.h"
#include "aicpu/types.h"

namespace aicpu {

// An attribute's value, of one kind at a time. CpuKernelUtils::CreateAttrValue() makes them.
//
// As in CANN, a getter of another kind gives 0, false, an empty value or DT_FLOAT. But in the context that RunOp or an
// OpCall makes for a kernel, such a getter converts the value if that is exact, and otherwise makes the call fail.
class AICPU_API AttrValue {
 public:
  AttrValue(const AttrValue&) = delete;
  AttrValue& operator=(const AttrValue&) = delete;
  ~AttrValue();

  int64_t GetInt() const;
  bool GetBool() const;
  float GetFloat() const;
  std::string GetString() const;
  DataType GetDataType() const;

  void SetInt(int64_t value);
  void SetBool(bool value);
  void SetFloat(float value);
  void SetString(const std::string& value);
  void SetDataType(DataType value);

  std::vector<int64_t> GetListInt() const;
  std::vector<bool> GetListBool() const;
  std::vector<float> GetListFloat() const;
  std::vector<std::string> GetListString() const;
  std::vector<DataType> GetListDataType() const;

  // These append to a list that is already there.
  void SetListInt(const std::vector<int64_t>& values);
  void SetListBool(const std::vector<bool>& values);
  void SetListFloat(const std::vector<float>& values);
  void SetListString(const std::vector<std::string>& values);
  void SetListDataType(const std::vector<DataType>& values);

  void AddListInt(int64_t value);
  void AddListBool(bool value);
  void AddListFloat(float value);
  void AddListString(const std::string& value);
  void AddListDataType(DataType value);

  int32_t ListIntSize() const;
  int32_t ListBoolSize() const;
  int32_t ListFloatSize() const;
  int32_t ListStringSize() const;
  int32_t ListDataTypeSize() const;

  // This setter replaces.
  std::vector<std::vector<int64_t>> GetListListInt() const;
  void SetListListInt(const std::vector<std::vector<int64_t>>& rows);

  // Live, writable views. On another kind, a fresh one that the attribute does not keep.
  std::shared_ptr<TensorShape> GetTensorShape() const;
  std::shared_ptr<Tensor> GetTensor() const;
  // These copy, though not a tensor's data. False, with no change, on null.
  bool SetTensorShape(const TensorShape* shape);
  bool SetTensor(const Tensor* tensor);

  // Handles to the items themselves.
  std::vector<TensorShape> GetListTensorShape() const;
  std::vector<Tensor> GetListTensor() const;
  // These append copies, or a fresh item for a null, and return how many were not null.
  uint32_t SetListTensorShape(const std::vector<TensorShape*>& shapes);
  uint32_t SetListTensor(const std::vector<Tensor*>& tensors);
  // These append a fresh item, and give a live view of it.
  std::shared_ptr<TensorShape> AddListTensorShape();
  std::shared_ptr<Tensor> AddListTensor();
  int32_t ListTensorShapeSize() const;
  int32_t ListTensorSize() const;

 private:
  friend struct lib_impl::Access;
  struct State;
  AICPU_HIDDEN AttrValue();

  std::unique_ptr<State> state_;
};

}  // namespace aicpu
