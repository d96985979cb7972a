#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/types.h"

namespace aicpu {

namespace lib_impl {
struct Access;
}

// An attribute's value, of one kind at a time. Nothing converts: a getter of another kind gives 0, false, an empty
// value or DT_FLOAT. CpuKernelUtils::CreateAttrValue() makes them.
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
  std::vector<int64_t> GetListInt() const;
  std::vector<float> GetListFloat() const;

  void SetInt(int64_t value);
  void SetBool(bool value);
  void SetFloat(float value);
  void SetString(const std::string& value);
  void SetDataType(DataType value);
  // The list setters append to a list that is already there.
  void SetListInt(const std::vector<int64_t>& values);
  void SetListFloat(const std::vector<float>& values);

 private:
  friend struct lib_impl::Access;
  struct State;
  AICPU_HIDDEN AttrValue();

  std::unique_ptr<State> state_;
};

}  // namespace aicpu
