#include "base/text.h"

namespace aicpu::lib_impl {

std::string Part::ToString() const {
  constexpr size_t kLongestList = 200;  // characters
  switch (kind_) {
    case Kind::kText:
      return std::string(text_);
    case Kind::kSigned:
      return std::to_string(number_);
    case Kind::kUnsigned:
      return std::to_string(static_cast<uint64_t>(number_));
    case Kind::kDataType: {
      const char* name = InfoOf(static_cast<DataType>(number_)).name;
      return name != nullptr ? name : "DataType(" + std::to_string(number_) + ")";
    }
    case Kind::kDims:
      break;
  }
  std::string list;
  for (int64_t dim : dims_) {
    if (list.size() > kLongestList) return "[" + list + ", ...]";
    list += (list.empty() ? "" : ", ") + std::to_string(dim);
  }
  return "[" + list + "]";
}

std::string Text(std::initializer_list<Part> parts) {
  std::string text;
  for (const Part& part : parts) text += part.ToString();
  return text;
}

std::string OneOf(const std::vector<std::string>& choices) {
  std::string text;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) text += i + 1 < choices.size() ? ", " : " or ";
    text += choices[i];
  }
  return text;
}

std::string OneOf(DataTypeSet dtypes) {
  std::vector<std::string> names;
  for (int value = 0; value < DataTypeSet::kCapacity; ++value) {
    const auto dtype = static_cast<DataType>(value);
    if (dtypes.Has(dtype)) names.push_back(Text({dtype}));
  }
  return OneOf(names);
}

}  // namespace aicpu::lib_impl
