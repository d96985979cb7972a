// Builds messages from parts. There are no format strings, so a user's text stays text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/dims.h"
#include "base/dtypes.h"

namespace aicpu::lib_impl {

// One part of a message. Parts are only turned into text when the message is made, which keeps checks small.
class Part {
 public:
  Part(const char* text) : Part(std::string_view(text)) {}
  Part(std::string_view text) : text_(text) {}
  Part(const std::string& text) : text_(text) {}
  Part(int number) : Part(int64_t{number}) {}
  Part(int64_t number) : kind_(Kind::kSigned), number_(number) {}
  Part(uint64_t number) : kind_(Kind::kUnsigned), number_(static_cast<int64_t>(number)) {}
  Part(DataType dtype) : kind_(Kind::kDataType), number_(dtype) {}
  Part(Dims dims) : kind_(Kind::kDims), dims_(dims) {}

  std::string ToString() const;

 private:
  enum class Kind { kText, kSigned, kUnsigned, kDataType, kDims };

  Kind kind_ = Kind::kText;
  union {
    std::string_view text_;
    int64_t number_;
    Dims dims_;
  };
};

std::string Text(std::initializer_list<Part> parts);

// The limit on a message, in bytes. With the prefix that it gets on standard error, it still has under 1,000.
inline constexpr size_t kLongestMessage = 980;

// `text`, with "..." in place of its middle if it has more than `most` bytes. No UTF-8 character is split.
std::string Abridged(std::string_view text, size_t most = kLongestMessage);
// Text(parts) within `most` bytes. Only the longest parts are abridged, so the words around a long quote survive.
std::string AbridgedText(std::initializer_list<Part> parts, size_t most);

// Lists the choices as "a, b or c".
std::string OneOf(const std::vector<std::string>& choices);
std::string OneOf(DataTypeSet dtypes);

}  // namespace aicpu::lib_impl
