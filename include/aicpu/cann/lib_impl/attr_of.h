// An attribute's value, from the C++ types that protos, registrations and tests give it as.
#pragma once

#include "aicpu/attribute.h"
#include "aicpu/cann/graph/types.h"

namespace aicpu::lib_impl {

template <typename T>
std::shared_ptr<AttrValue> AttrOf(const T& value) {
  return MakeAttrValue(Attribute("", value).value);
}

inline std::shared_ptr<AttrValue> AttrOf(ge::DataType dtype) { return AttrOf(static_cast<DataType>(dtype)); }
inline std::shared_ptr<AttrValue> AttrOf(const ge::AscendString& text) { return AttrOf(text.GetString()); }

inline std::shared_ptr<AttrValue> AttrOf(const std::vector<ge::DataType>& dtypes) {
  std::shared_ptr<AttrValue> attr = AttrOf(std::vector<DataType>());
  for (ge::DataType dtype : dtypes) attr->AddListDataType(static_cast<DataType>(dtype));
  return attr;
}

inline std::shared_ptr<AttrValue> AttrOf(const std::vector<ge::AscendString>& texts) {
  std::shared_ptr<AttrValue> attr = AttrOf(std::vector<std::string>());
  for (const ge::AscendString& text : texts) attr->AddListString(text.GetString());
  return attr;
}

}  // namespace aicpu::lib_impl
