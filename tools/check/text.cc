#include "text.h"

#include <unistd.h>

#include <cstdio>

namespace aicpu_check {
namespace {

const int events = dup(STDOUT_FILENO);

}  // namespace

std::string Quoted(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\';
    char escaped[8];
    std::snprintf(escaped, sizeof escaped, is_plain ? "%c" : "\\u%04x", letter);
    quoted += escaped;
  }
  return quoted + '"';
}

std::string Object(Fields fields) {
  std::string text;
  for (const auto& [name, value] : fields) text += Text(text.empty() ? "" : ", ", Quoted(name), ": ", value);
  return "{" + text + "}";
}

void Emit(Fields fields) { dprintf(events, "\n@aicpu %s\n", Object(fields).c_str()); }

}  // namespace aicpu_check
