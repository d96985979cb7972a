#include "aicpu/attr_value.h"

#include <algorithm>

#include "aicpu/lib_impl/op_schema.h"
#include "api/attr_copy.h"
#include "api/state.h"

namespace aicpu {
namespace {

using lib_impl::Access;

template <typename T, typename Variant>
constexpr bool kIsKindOf = false;
template <typename T, typename... Kinds>
constexpr bool kIsKindOf<T, std::variant<Kinds...>> = (std::is_same_v<T, Kinds> || ...);

// The one of the attribute's two variants that can hold a T.
template <typename T>
auto& SlotFor(const AttrValue& attr) {
  if constexpr (kIsKindOf<T, Attribute::Value>) {
    return Access::StateOf(attr).value;
  } else {
    return Access::StateOf(attr).rest;
  }
}

template <typename T>
T* Find(const AttrValue& attr) {
  return std::get_if<T>(&SlotFor<T>(attr));
}

template <typename T>
T GetOrZero(const AttrValue& attr) {
  const T* held = Find<T>(attr);
  return held != nullptr ? *held : T{};
}

template <typename T>
int32_t ListSize(const AttrValue& attr) {
  const auto* list = Find<std::vector<T>>(attr);
  return list != nullptr ? static_cast<int32_t>(list->size()) : 0;
}

template <typename T>
T& Set(AttrValue& attr, T value) {  // NOLINT(performance-unnecessary-value-param): not every T can move
  auto& state = Access::StateOf(attr);
  ++state.revision;
  state.value = std::monostate();
  state.rest = std::monostate();
  return SlotFor<T>(attr).template emplace<T>(std::move(value));
}

template <typename T>
void Append(AttrValue& attr, const std::vector<T>& items) {
  auto* list = Find<std::vector<T>>(attr);
  if (list == nullptr) list = &Set(attr, std::vector<T>());
  ++Access::StateOf(attr).revision;
  list->insert(list->end(), items.begin(), items.end());
}

// Copying a handle would only alias it.
TensorShape Clone(const TensorShape& shape) {
  TensorShape clone = *Access::Make<TensorShape>();
  Access::StateOf(clone) = Access::StateOf(shape);
  return clone;
}

Tensor Clone(const Tensor& tensor) {
  Tensor clone = *Access::Make<Tensor>();
  Access::StateOf(clone) = Access::StateOf(tensor);
  Access::StateOf(clone).shape = std::make_shared<TensorShape>(Clone(*tensor.GetTensorShape()));
  return clone;
}

template <typename T>
T Clone(const T& value) {
  return value;
}

template <typename T>
std::vector<T> Clone(const std::vector<T>& items) {
  std::vector<T> clones;
  clones.reserve(items.size());
  for (const T& item : items) clones.push_back(Clone(item));
  return clones;
}

template <typename Handle>
std::shared_ptr<Handle> ViewOrFresh(const AttrValue& attr) {
  const Handle* held = Find<Handle>(attr);
  return held != nullptr ? std::make_shared<Handle>(*held) : Access::Make<Handle>();
}

template <typename Handle>
bool SetClone(AttrValue& attr, const Handle* handle) {
  if (handle != nullptr) Set(attr, Clone(*handle));
  return handle != nullptr;
}

template <typename Handle>
uint32_t AppendClones(AttrValue& attr, const std::vector<Handle*>& handles) {
  std::vector<Handle> clones;
  clones.reserve(handles.size());
  for (const Handle* handle : handles) clones.push_back(handle != nullptr ? Clone(*handle) : *Access::Make<Handle>());
  Append(attr, clones);
  return handles.size() - std::count(handles.begin(), handles.end(), nullptr);
}

template <typename Handle>
std::shared_ptr<Handle> AppendFresh(AttrValue& attr) {
  std::shared_ptr<Handle> fresh = Access::Make<Handle>();
  Append<Handle>(attr, {*fresh});
  return fresh;
}

}  // namespace

AttrValue::AttrValue() : state_(std::make_unique<State>()) {}
AttrValue::~AttrValue() = default;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define AICPU_DEFINE_PLAIN_KIND(Name, T, Parameter)                                            \
  T AttrValue::Get##Name() const { return GetOrZero<T>(*this); }                               \
  void AttrValue::Set##Name(Parameter value) { Set<T>(*this, value); }                         \
  std::vector<T> AttrValue::GetList##Name() const { return GetOrZero<std::vector<T>>(*this); } \
  void AttrValue::SetList##Name(const std::vector<T>& values) { Append(*this, values); }       \
  void AttrValue::AddList##Name(Parameter value) { Append<T>(*this, {value}); }                \
  int32_t AttrValue::List##Name##Size() const { return ListSize<T>(*this); }

#define AICPU_DEFINE_HANDLE_KIND(T, one, many)                                                      \
  std::shared_ptr<T> AttrValue::Get##T() const { return ViewOrFresh<T>(*this); }                    \
  bool AttrValue::Set##T(const T* one) { return SetClone(*this, one); }                             \
  std::vector<T> AttrValue::GetList##T() const { return GetOrZero<std::vector<T>>(*this); }         \
  uint32_t AttrValue::SetList##T(const std::vector<T*>& many) { return AppendClones(*this, many); } \
  std::shared_ptr<T> AttrValue::AddList##T() { return AppendFresh<T>(*this); }                      \
  int32_t AttrValue::List##T##Size() const { return ListSize<T>(*this); }
// NOLINTEND(bugprone-macro-parentheses)

AICPU_DEFINE_PLAIN_KIND(Int, int64_t, int64_t)
AICPU_DEFINE_PLAIN_KIND(Bool, bool, bool)
AICPU_DEFINE_PLAIN_KIND(Float, float, float)
AICPU_DEFINE_PLAIN_KIND(String, std::string, const std::string&)
AICPU_DEFINE_PLAIN_KIND(DataType, DataType, DataType)
AICPU_DEFINE_HANDLE_KIND(TensorShape, shape, shapes)
AICPU_DEFINE_HANDLE_KIND(Tensor, tensor, tensors)

std::vector<std::vector<int64_t>> AttrValue::GetListListInt() const {
  return GetOrZero<std::vector<std::vector<int64_t>>>(*this);
}

void AttrValue::SetListListInt(const std::vector<std::vector<int64_t>>& rows) { Set(*this, rows); }

namespace lib_impl {

std::shared_ptr<AttrValue> CopyOf(const AttrValue& attr) {
  const auto& state = Access::StateOf(attr);
  std::shared_ptr<AttrValue> copy = Access::MakeAttr(state.value);
  std::visit([&](const auto& held) { Access::StateOf(*copy).rest = Clone(held); }, state.rest);
  return copy;
}

AttrKind KindOf(const AttrValue& value) {
  const auto& state = Access::StateOf(value);
  const size_t rest = state.rest.index();
  return static_cast<AttrKind>(rest > 0 ? std::variant_size_v<Attribute::Value> - 1 + rest : state.value.index());
}

}  // namespace lib_impl
}  // namespace aicpu
