// Text for people, and events for the Python driver.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace aicpu_check {

template <typename... Parts>
std::string Text(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// Such as "[2, 3]", which is also JSON.
template <typename Item>
std::string List(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += Text(text.empty() ? "" : ", ", item);
  return "[" + text + "]";
}

// A JSON string, and an object of values that are JSON already.
std::string Quoted(const std::string& text);
using Fields = std::initializer_list<std::pair<const char*, std::string>>;
std::string Object(Fields fields);

// Writes "@aicpu OBJECT" as a line of the standard output that the program began with, whatever a test did to it.
void Emit(Fields fields);

}  // namespace aicpu_check
