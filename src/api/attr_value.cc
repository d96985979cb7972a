#include "aicpu/attr_value.h"

#include "api/state.h"

namespace aicpu {
namespace {

template <typename T>
T GetOrZero(const Attribute::Value& value) {
  const T* held = std::get_if<T>(&value);
  return held != nullptr ? *held : T{};
}

template <typename T>
void AppendList(Attribute::Value& value, const std::vector<T>& items) {
  if (auto* list = std::get_if<std::vector<T>>(&value)) {
    list->insert(list->end(), items.begin(), items.end());
  } else {
    value = items;
  }
}

}  // namespace

AttrValue::AttrValue() : state_(std::make_unique<State>()) {}
AttrValue::~AttrValue() = default;

int64_t AttrValue::GetInt() const { return GetOrZero<int64_t>(state_->value); }
bool AttrValue::GetBool() const { return GetOrZero<bool>(state_->value); }
float AttrValue::GetFloat() const { return GetOrZero<float>(state_->value); }
std::string AttrValue::GetString() const { return GetOrZero<std::string>(state_->value); }
DataType AttrValue::GetDataType() const { return GetOrZero<DataType>(state_->value); }
std::vector<int64_t> AttrValue::GetListInt() const { return GetOrZero<std::vector<int64_t>>(state_->value); }
std::vector<float> AttrValue::GetListFloat() const { return GetOrZero<std::vector<float>>(state_->value); }

void AttrValue::SetInt(int64_t value) { state_->Change() = value; }
void AttrValue::SetBool(bool value) { state_->Change() = value; }
void AttrValue::SetFloat(float value) { state_->Change() = value; }
void AttrValue::SetString(const std::string& value) { state_->Change() = value; }
void AttrValue::SetDataType(DataType value) { state_->Change() = value; }
void AttrValue::SetListInt(const std::vector<int64_t>& values) { AppendList(state_->Change(), values); }
void AttrValue::SetListFloat(const std::vector<float>& values) { AppendList(state_->Change(), values); }

}  // namespace aicpu
