// Converts an attribute's value from one kind to another.
#include <cmath>
#include <optional>

#include "core/attributes.h"

namespace aicpu {
namespace lib_impl {
namespace {

using Value = Attribute::Value;
using Items = std::vector<Value>;

// kDeclared is ConvertAttr's rule, and kExact is ConvertExactly's.
enum class Rule { kDeclared, kExact };

// Copies by assignment, as libstdc++ 12 crashes if memory runs out in this variant's copy constructor.
Value CopyOf(const Value& value) {
  Value copy;
  copy = value;
  return copy;
}

Value Convert(const Value& value, AttrKind kind, Rule rule);

std::optional<int64_t> AsInteger(const Value& value, Rule rule) {
  if (const auto* number = std::get_if<int64_t>(&value)) return *number;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth;
  if (const auto* dtype = std::get_if<DataType>(&value)) return *dtype;
  const auto* real = std::get_if<float>(&value);
  // From 2^24 on, a float may be the rounded form of another integer.
  const bool is_whole = real != nullptr && std::trunc(*real) == *real && std::abs(*real) < 0x1p24F;
  if (is_whole && rule == Rule::kExact) return static_cast<int64_t>(*real);
  return std::nullopt;
}

Value ConvertNumber(const Value& value, AttrKind kind, Rule rule) {
  const std::optional<int64_t> number = AsInteger(value, rule);
  if (!number) return {};
  if (kind == AttrKind::kInt) return *number;
  if (rule == Rule::kDeclared && KindOf(value) != AttrKind::kInt) return {};
  if (kind == AttrKind::kBool && (*number == 0 || *number == 1)) return *number == 1;
  if (kind == AttrKind::kType && *number >= 0 && *number < DT_MAX) return static_cast<DataType>(*number);
  const auto real = static_cast<float>(*number);
  if (kind == AttrKind::kFloat && (rule == Rule::kDeclared || real == static_cast<long double>(*number))) return real;
  return {};
}

struct ItemsOfList {
  template <typename T>
  std::optional<Items> operator()(const std::vector<T>& list) const {
    return Items(list.begin(), list.end());
  }
  template <typename T>
  std::optional<Items> operator()(const T& /*no_list*/) const {
    return std::nullopt;
  }
};

template <typename T>
Value ConvertList(const Value& value, Rule rule) {
  std::optional<Items> items = std::visit(ItemsOfList(), value);
  if (!items && rule == Rule::kDeclared) return {};
  if (!items) items.emplace(1).front() = value;
  std::vector<T> list;
  for (const Value& item : *items) {
    const Value converted = Convert(item, KindOfType<T>(), rule);
    if (!std::holds_alternative<T>(converted)) return {};
    list.push_back(std::get<T>(converted));
  }
  return list;
}

Value Convert(const Value& value, AttrKind kind, Rule rule) {
  if (KindOf(value) == kind) return CopyOf(value);
  switch (kind) {  // clang-format off
    case AttrKind::kListInt:     return ConvertList<int64_t>(value, rule);
    case AttrKind::kListFloat:   return ConvertList<float>(value, rule);
    case AttrKind::kListBool:    return ConvertList<bool>(value, rule);
    case AttrKind::kListString:  return ConvertList<std::string>(value, rule);
    case AttrKind::kListType:    return ConvertList<DataType>(value, rule);
    case AttrKind::kListListInt: return ConvertList<std::vector<int64_t>>(value, rule);
    default:                     return ConvertNumber(value, kind, rule);
  }  // clang-format on
}

}  // namespace

Value ConvertExactly(const Value& value, AttrKind kind) {
  Value converted = Convert(value, kind, Rule::kExact);
  if (KindOf(converted) == kind) return converted;
  const std::optional<Items> items = std::visit(ItemsOfList(), value);
  return items && items->size() == 1 ? Convert(items->front(), kind, Rule::kExact) : Value();
}

}  // namespace lib_impl

Attribute::Value ConvertAttr(const Attribute::Value& value, OperatorSchema::AttrKind kind) {
  return lib_impl::Convert(value, kind, lib_impl::Rule::kDeclared);
}

const char* KindName(OperatorSchema::AttrKind kind) {
  // clang-format off
  constexpr const char* kNames[] = {"empty", "an int", "a bool", "a float", "a string", "a dtype", "a list of ints",
      "a list of floats", "a list of bools", "a list of strings", "a list of dtypes", "a list of lists of ints",
      "a shape", "a tensor", "a list of shapes", "a list of tensors"};
  // clang-format on
  return kNames[static_cast<size_t>(kind)];
}

Attribute::Attribute(const Attribute& other) : name(other.name), value(lib_impl::CopyOf(other.value)) {}
Attribute::Attribute(Attribute&& other) noexcept = default;
Attribute& Attribute::operator=(const Attribute& other) = default;
// GCC 9 does not let this be defaulted, as the assignment of a Tensor is not declared noexcept.
Attribute& Attribute::operator=(Attribute&& other) noexcept {
  name = std::move(other.name);
  value = std::move(other.value);
  return *this;
}
Attribute::~Attribute() = default;

}  // namespace aicpu
