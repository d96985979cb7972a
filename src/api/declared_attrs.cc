#include "api/declared_attrs.h"

#include <algorithm>
#include <optional>

#include "aicpu/ops.h"
#include "core/attributes.h"

namespace aicpu::lib_impl {
namespace {

using Integers = std::vector<int64_t>;

template <typename To, typename From>
std::vector<To> CastAll(const std::vector<From>& values) {
  std::vector<To> cast;
  cast.reserve(values.size());
  for (const From value : values) cast.push_back(static_cast<To>(value));
  return cast;
}

std::optional<Integers> AsIntegers(const AttrValue& value) {
  switch (KindOf(value)) {  // clang-format off
    case AttrKind::kListInt:   return value.GetListInt();
    case AttrKind::kListBool:  return CastAll<int64_t>(value.GetListBool());
    case AttrKind::kListType:  return CastAll<int64_t>(value.GetListDataType());
    case AttrKind::kListFloat: return value.ListFloatSize() == 0 ? std::optional(Integers()) : std::nullopt;
    default:                   return std::nullopt;
  }  // clang-format on
}

// Leaves `list` empty if the numbers mean nothing in that kind.
void SetList(const Integers& numbers, AttrKind kind, AttrValue& list) {
  const auto all_below = [&](int64_t bound) {
    return std::all_of(numbers.begin(), numbers.end(), [&](int64_t number) { return number >= 0 && number < bound; });
  };
  if (kind == AttrKind::kListInt) list.SetListInt(numbers);
  if (kind == AttrKind::kListFloat) list.SetListFloat(CastAll<float>(numbers));
  if (kind == AttrKind::kListBool && all_below(2)) list.SetListBool(CastAll<bool>(numbers));
  if (kind == AttrKind::kListType && all_below(DT_MAX)) list.SetListDataType(CastAll<DataType>(numbers));
  if (kind == AttrKind::kListString && numbers.empty()) list.SetListString({});
  if (kind == AttrKind::kListListInt && numbers.empty()) list.SetListListInt({});
}

}  // namespace

std::shared_ptr<AttrValue> ConvertAttr(const AttrValue& value, AttrKind kind) {
  std::shared_ptr<AttrValue> converted = Access::MakeAttr(ConvertNumber(Access::StateOf(value).value, kind));
  const std::optional<Integers> numbers = AsIntegers(value);
  if (numbers && (kind == AttrKind::kListInt || KindOf(value) == AttrKind::kListInt || numbers->empty())) {
    SetList(*numbers, kind, *converted);
  }
  return KindOf(*converted) == kind ? converted : nullptr;
}

void ConformAttrs(const OpSchema& schema, Node& node) {
  const auto is_declared = [&](const std::string& name) {
    return std::any_of(schema.attrs.begin(), schema.attrs.end(), [&](const auto& attr) { return attr.name == name; });
  };
  for (const OpSchema::Attr& declared : schema.attrs) {
    const AttrKind kind = KindOf(*declared.value);
    if (const auto given = node.attrs.find(declared.name); given == node.attrs.end()) {
      const AttrSpec spec{declared.name, {}, declared.name == ops::kAxis ? kAxisMistakes : Span<std::string_view>()};
      for (const auto& [name, value] : node.attrs) {
        if (LooksLike(name, spec) && !is_declared(name)) RefuseAsMistakeFor(name, declared.name);
      }
      if (declared.required) Refuse({"attribute ", declared.name, " is required, but is missing"});
    } else if (const AttrKind from = KindOf(*given->second); from != kind && kind != AttrKind::kEmpty) {
      given->second = ConvertAttr(*given->second, kind);
      if (!given->second) Refuse({"attribute ", declared.name, " is ", NameOf(from), ", but must be ", NameOf(kind)});
    }
  }
}

}  // namespace aicpu::lib_impl
