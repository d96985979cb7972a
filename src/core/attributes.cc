#include "core/attributes.h"

#include <algorithm>

#include "core/call_scope.h"

namespace aicpu::lib_impl {
namespace {

// What an Attribute holds for an Option's T.
template <typename T>
using HeldAs = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;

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

}  // namespace

void RefuseKind(std::string_view name, const Attribute::Value& value, AttrKind wanted) {
  Refuse({"attribute ", name, " is ", KindName(KindOf(value)), ", but must be ", KindName(wanted)});
}

Option ReadOption(const AttrSpec& spec, const Attribute::Value& value, bool converts) {
  const auto read = [&](auto fallback) -> Option {
    using Wanted = decltype(fallback);
    using Held = HeldAs<Wanted>;
    if (const auto* held = std::get_if<Held>(&value)) return Wanted{*held};
    // Only numbers convert, so no string is borrowed from this temporary.
    const Attribute::Value converted = converts ? ConvertAttr(value, KindOfType<Held>()) : Attribute::Value();
    if (const auto* held = std::get_if<Held>(&converted)) return Wanted{*held};
    RefuseKind(spec.name, value, KindOfType<Held>());
  };
  return std::visit(read, spec.fallback);
}

bool HoldsDefault(const Attribute::Value& value, const AttrSpec& spec) {
  const auto holds = [&](auto fallback) {
    using Held = HeldAs<decltype(fallback)>;
    const Attribute::Value converted = ConvertExactly(value, KindOfType<Held>());
    return std::holds_alternative<Held>(converted) && std::get<Held>(converted) == fallback;
  };
  return KindOf(value) == AttrKind::kEmpty || std::visit(holds, spec.fallback);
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

}  // namespace aicpu::lib_impl
