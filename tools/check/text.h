// Text for people, and JSON events for the Python driver in aicpu/_check.
#pragma once

#include <sstream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace aicpu_check {

template <typename... Parts>
std::string Text(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// Such as "[2, 3]".
template <typename Item>
std::string List(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += Text(text.empty() ? "" : ", ", item);
  return "[" + text + "]";
}

// A value in JSON as Python reads it, which allows NaN and Infinity.
class Json {
 public:
  using Fields = std::vector<std::pair<std::string, Json>>;
  static Json Object(const Fields& fields);

  Json() = default;
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}
  Json(float value);
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  Json(Integer value) : text_(Text(std::boolalpha, value)) {}
  template <typename Item>
  Json(const std::vector<Item>& items) : text_(List(std::vector<Json>(items.begin(), items.end()))) {}

  friend std::ostream& operator<<(std::ostream& stream, const Json& json) { return stream << json.text_; }

 private:
  std::string text_ = "null";
};

// Writes the line "@aicpu OBJECT" to the standard output that the program began with, even if a test redirected it.
void Emit(const char* event, Json::Fields fields);

}  // namespace aicpu_check
