#include "safe_printf.h"

#include <algorithm>
#include <climits>
#include <cstdio>

namespace aicpu::lib_impl {
namespace {

using Kind = LogArgument::Kind;

bool IsOneOf(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

// Removes from `text` the longest prefix that is made of `letters`, and returns it.
std::string_view TakeAll(std::string_view& text, std::string_view letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

// "%-8.3lld" is {"%-8.3", "ll", 'd'}.
struct Conversion {
  std::string layout;
  std::string_view length;
  char letter;
};

template <typename T>
std::string Print(const std::string& format, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0), '\0');
  static_cast<void>(std::snprintf(text.data(), text.size() + 1, format.c_str(), value));
  return text;
}

std::string PrintInteger(const Conversion& conversion, const LogArgument& argument) {
  const auto& [layout, length, letter] = conversion;
  if (letter == 'c') return Print(layout + 'c', static_cast<int>(argument.integer));
  if (IsOneOf(letter, "ouxX")) {
    const size_t size = length == "hh" ? 1 : length == "h" ? 2 : std::min(argument.size, sizeof(uint64_t));
    const uint64_t mask = UINT64_MAX >> (CHAR_BIT * (sizeof(uint64_t) - size));
    return Print(layout + 'j' + letter, uintmax_t{argument.integer & mask});
  }
  const auto value = static_cast<intmax_t>(argument.integer);
  const bool fits = argument.kind == Kind::kSigned || value >= 0;
  return fits ? Print(layout + "jd", value) : Print(layout + "ju", uintmax_t{argument.integer});
}

std::string Convert(const Conversion& conversion, const LogArgument& argument) {
  const auto& [layout, length, letter] = conversion;
  switch (argument.kind) {
    case Kind::kSigned:
    case Kind::kUnsigned:
      return PrintInteger(conversion, argument);
    case Kind::kReal:
      if (length == "L" && IsOneOf(letter, "aAeEfFgG")) return Print(layout + 'L' + letter, argument.real);
      return Print(layout + (IsOneOf(letter, "aAeEfFgG") ? letter : 'g'), static_cast<double>(argument.real));
    case Kind::kText:
      if (letter != 's') break;  // without %s, the characters may have no terminating zero
      return Print(layout + 's', argument.pointer != nullptr ? static_cast<const char*>(argument.pointer) : "(null)");
    case Kind::kPointer:
      break;
    case Kind::kUnprintable:
      return "?";
  }
  return Print(layout + 'p', argument.pointer);
}

class Formatter {
 public:
  Formatter(std::string_view format, std::initializer_list<LogArgument> arguments)
      : rest_(format), next_(arguments.begin()), end_(arguments.end()) {}

  std::string Run() {
    std::string text;
    for (size_t percent = rest_.find('%'); percent != std::string_view::npos; percent = rest_.find('%')) {
      text += rest_.substr(0, percent);
      rest_.remove_prefix(percent);
      text += TakeConversion();
    }
    return text += rest_;
  }

 private:
  bool Take(char letter) {
    const bool found = !rest_.empty() && rest_.front() == letter;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  // A width or a precision: digits, or a star that stands for the next argument.
  std::string TakeNumber() {
    if (!Take('*')) return std::string(TakeAll(rest_, "0123456789"));
    return next_ != end_ ? std::to_string(static_cast<int>((next_++)->integer)) : "";
  }

  std::string TakeConversion() {
    const std::string_view start = rest_;
    Take('%');
    if (Take('%')) return "%";
    std::string layout = '%' + std::string(TakeAll(rest_, "-+ #0'"));
    layout += TakeNumber();
    if (Take('.')) {
      const std::string precision = TakeNumber();
      if (precision[0] != '-') layout += '.' + precision;
    }
    const std::string_view length = TakeAll(rest_, "hlLqjzt");
    if (rest_.empty() || !IsOneOf(rest_.front(), "diouxXcaAeEfFgGsp") || next_ == end_) {
      return std::string(start.substr(0, start.size() - rest_.size()));
    }
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return Convert({layout, length, letter}, *next_++);
  }

  std::string_view rest_;
  const LogArgument* next_;
  const LogArgument* end_;
};

}  // namespace

std::string SafePrintf(std::string_view format, std::initializer_list<LogArgument> arguments) {
  return Formatter(format, arguments).Run();
}

}  // namespace aicpu::lib_impl
