#include "core/attributes.h"

#include <algorithm>

#include "core/call_scope.h"

namespace aicpu::lib_impl {
namespace {

const char* KindOf(const Attribute::Value& value) { return NameOf(static_cast<AttrKind>(value.index())); }

char Lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

// Whether `typed` is `meant` but for letter case and `slips` letters added, dropped, changed or swapped.
bool IsWithin(int slips, std::string_view typed, std::string_view meant) {
  while (!typed.empty() && !meant.empty() && Lower(typed[0]) == Lower(meant[0])) {
    typed.remove_prefix(1);
    meant.remove_prefix(1);
  }
  if (typed.empty() || meant.empty()) return typed.size() + meant.size() <= static_cast<size_t>(slips);
  if (slips == 0) return false;
  const auto after = [&](size_t i, size_t j) { return IsWithin(slips - 1, typed.substr(i), meant.substr(j)); };
  const bool swapped =
      typed.size() > 1 && meant.size() > 1 && Lower(typed[0]) == Lower(meant[1]) && Lower(typed[1]) == Lower(meant[0]);
  return after(1, 0) || after(0, 1) || after(1, 1) || (swapped && after(2, 2));
}

// In any kind that says the same: 1 for true, or [0] for 0.
bool HoldsDefault(const Attribute::Value& value, const Option& fallback) {
  const auto is_number = [&](int64_t number) {
    return fallback == Option(number) || ((number == 0 || number == 1) && fallback == Option(number == 1));
  };
  if (const auto* number = std::get_if<int64_t>(&value)) return is_number(*number);
  if (const auto* truth = std::get_if<bool>(&value)) return is_number(*truth ? 1 : 0);
  if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) return list->size() == 1 && is_number(list->at(0));
  if (const auto* real = std::get_if<float>(&value)) return fallback == Option(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return fallback == Option{std::string_view{*text}};
  return std::holds_alternative<std::monostate>(value);
}

}  // namespace

Option ReadOption(const AttrSpec& spec, const Attribute::Value& value, bool converts) {
  const auto read = [&](auto fallback) -> Option {
    using Wanted = decltype(fallback);
    using Held = std::conditional_t<std::is_same_v<Wanted, std::string_view>, std::string, Wanted>;
    if (const auto* held = std::get_if<Held>(&value)) return Wanted{*held};
    const auto kind = static_cast<AttrKind>(Attribute::Value(Held()).index());
    const Attribute::Value converted = converts ? ConvertNumber(value, kind) : Attribute::Value();
    if (const auto* held = std::get_if<Held>(&converted)) return Wanted{*held};
    Refuse({"attribute ", spec.name, " is ", KindOf(value), ", but must be ", NameOf(kind)});
  };
  return std::visit(read, spec.fallback);
}

Attribute::Value ConvertNumber(const Attribute::Value& value, AttrKind kind) {
  if (const auto* number = std::get_if<int64_t>(&value)) {
    if (kind == AttrKind::kFloat) return static_cast<float>(*number);
    if (kind == AttrKind::kBool && (*number == 0 || *number == 1)) return *number == 1;
    if (kind == AttrKind::kType && *number >= 0 && *number < DT_MAX) return static_cast<DataType>(*number);
  } else if (kind == AttrKind::kInt) {
    if (const auto* truth = std::get_if<bool>(&value)) return int64_t{*truth ? 1 : 0};
    if (const auto* dtype = std::get_if<DataType>(&value)) return int64_t{*dtype};
  }
  return {};
}

bool LooksLike(std::string_view name, const AttrSpec& spec) {
  if (name.empty() || name[0] == '_') return false;  // a framework's private attribute
  // A longer name may have more slips, before it is another word.
  const bool long_name = spec.name.size() >= 8 && Lower(name[0]) == Lower(spec.name[0]);
  const int slips = long_name ? 2 : spec.name.size() > 2 ? 1 : 0;
  const auto is_like = [&](std::string_view mistake) { return IsWithin(mistake.size() >= 6 ? 1 : 0, name, mistake); };
  return IsWithin(slips, name, spec.name) || std::any_of(spec.mistakes.begin(), spec.mistakes.end(), is_like);
}

void RefuseUnknown(std::string_view name, Span<AttrSpec> known) {
  std::vector<std::string> names;
  for (const AttrSpec& spec : known) {
    if (LooksLike(name, spec)) RefuseAsMistakeFor(name, spec.name);
    names.emplace_back(spec.name);
  }
  Refuse({"attribute ", name, " is unknown; ", names.empty() ? "the op has none" : "it must be " + OneOf(names)});
}

void RefuseAsMistakeFor(std::string_view name, std::string_view meant) {
  Refuse({"attribute ", name, " is unknown, and would be ignored; did you mean ", meant, "?"});
}

void RefuseIfMistaken(std::string_view name, const Attribute::Value& value, const AttrSpec& absent) {
  if (LooksLike(name, absent) && !HoldsDefault(value, absent.fallback)) RefuseAsMistakeFor(name, absent.name);
}

}  // namespace aicpu::lib_impl
