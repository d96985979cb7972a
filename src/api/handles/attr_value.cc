#include "aicpu/attr_value.h"

#include <algorithm>

#include "api/handles/state.h"
#include "core/attributes.h"

namespace aicpu {
namespace {

using lib_impl::Access;

// The value as a T, or null. If it has to be converted, the result lies in `converted`.
template <typename T>
const T* Find(const AttrValue& attr, Attribute::Value& converted) {
  const auto& [value, revision, call, name] = Access::StateOf(attr);
  if (std::holds_alternative<T>(value) || call == nullptr || KindOf(value) == lib_impl::AttrKind::kEmpty)
    return std::get_if<T>(&value);
  converted = lib_impl::ConvertExactly(value, lib_impl::KindOfType<T>());
  if (std::holds_alternative<T>(converted)) return std::get_if<T>(&converted);
  // The exception stops here, as a kernel does not expect one from a getter.
  try {
    lib_impl::Refuse({"attribute ", name, " is ", KindName(KindOf(value)),
                      ", and the kernel cannot read it exactly as ", KindName(lib_impl::KindOfType<T>())});
  } catch (...) {
    call->Absorb();
  }
  return nullptr;
}

template <typename T>
T GetOrZero(const AttrValue& attr) {
  Attribute::Value converted;
  const T* held = Find<T>(attr, converted);
  return held != nullptr ? *held : T{};
}

template <typename T>
int32_t ListSize(const AttrValue& attr) {
  Attribute::Value converted;
  const auto* list = Find<std::vector<T>>(attr, converted);
  return list != nullptr ? static_cast<int32_t>(list->size()) : 0;
}

template <typename T>
T& Set(AttrValue& attr, T value) {  // NOLINT(performance-unnecessary-value-param): not every T can move
  Access::StateOf(attr).revision.Advance();
  return Access::StateOf(attr).value.emplace<T>(std::move(value));
}

template <typename T>
void Append(AttrValue& attr, const std::vector<T>& items) {
  auto* list = std::get_if<std::vector<T>>(&Access::StateOf(attr).value);
  if (list == nullptr) list = &Set(attr, std::vector<T>());
  Access::StateOf(attr).revision.Advance();
  list->insert(list->end(), items.begin(), items.end());
}

// A deep copy. Copying a handle would only alias it.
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
  Attribute::Value converted;
  const Handle* held = Find<Handle>(attr, converted);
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

const Attribute::Value& ValueOf(const AttrValue& attr) { return Access::StateOf(attr).value; }

std::shared_ptr<AttrValue> MakeAttrValue(const Attribute::Value& value) {
  std::shared_ptr<AttrValue> attr = Access::MakeAttr();
  std::visit([&](const auto& held) { Set(*attr, Clone(held)); }, value);
  return attr;
}

}  // namespace aicpu
