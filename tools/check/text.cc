#include "text.h"

#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <iomanip>

namespace aicpu_check {

static const int original_output = dup(STDOUT_FILENO);

Json Json::Object(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) text += Text(text.empty() ? "" : ", ", Json(name), ": ", value);
  Json object;
  object.text_ = "{" + text + "}";
  return object;
}

Json::Json(const std::string& text) : text_("\"") {
  for (const unsigned char letter : text) {
    const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\';
    text_ += is_plain ? Text(letter) : Text("\\u", std::hex, std::setfill('0'), std::setw(4), int{letter});
  }
  text_ += '"';
}

Json::Json(float value) : text_(Text(std::scientific, std::setprecision(17), value)) {
  if (!std::isfinite(value)) text_ = std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
}

void Emit(const char* event, Json::Fields fields) {
  fields.emplace_back("event", event);
  dprintf(original_output, "\n@aicpu %s\n", Text(Json::Object(fields)).c_str());
}

}  // namespace aicpu_check
