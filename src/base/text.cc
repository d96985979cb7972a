#include "base/text.h"

#include <algorithm>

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

std::string Abridged(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  constexpr std::string_view kGap = "...";
  constexpr int kMostContinuationBytes = 3;
  const auto continues = [&](size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; };
  size_t head = (std::max(most, kGap.size()) - kGap.size()) / 2;
  size_t tail = text.size() - head;
  for (int i = 0; i < kMostContinuationBytes; ++i) {
    if (head > 0 && continues(head)) --head;
    if (continues(tail)) ++tail;
  }
  return Text({text.substr(0, head), kGap, text.substr(tail)});
}

std::string AbridgedText(std::initializer_list<Part> parts, size_t most) {
  std::vector<std::string> texts;
  for (const Part& part : parts) texts.push_back(part.ToString());
  const auto size_within = [&](size_t share) {
    size_t size = 0;
    for (const std::string& text : texts) size += std::min(text.size(), share);
    return size;
  };
  size_t share = most;
  while (size_within(share) > most) --share;
  std::string whole;
  for (const std::string& text : texts) whole += Abridged(text, share);
  return whole;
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
