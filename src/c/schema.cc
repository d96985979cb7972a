// Converts an OperatorSchema to the structs of the C API.
#include "aicpu/schema.h"

#include <algorithm>

#include "boundary.h"
#include "convert.h"

namespace aicpu::c {
namespace {

using Kind = OperatorSchema::AttrKind;

static_assert(AICPU_ATTR_INT == static_cast<int>(Kind::kInt) &&
              AICPU_ATTR_LIST_TENSOR == static_cast<int>(Kind::kListTensor) &&
              AICPU_ARITY_DYNAMIC == static_cast<int>(OperatorSchema::Arity::kDynamic));

DLDataType TypeOrZero(DataType dtype) { return ToDlpack(dtype).value_or(DLDataType{}); }

// An AicpuSchema that owns all that it points to.
class OwnedSchema : public AicpuSchema {
 public:
  explicit OwnedSchema(const OperatorSchema& schema) : AicpuSchema{} {
    const auto port = [&](const OperatorSchema::Port& from) { return Port(from); };
    inputs = OwnedArray(schema.inputs, port);
    input_count = schema.inputs.size();
    outputs = OwnedArray(schema.outputs, port);
    output_count = schema.outputs.size();
    attrs = OwnedArray(schema.attrs, [&](const OperatorSchema::Attr& from) {
      const char* name = OwnedText(from.name);
      if (from.default_value == nullptr) return AicpuDeclaredAttr{{name, static_cast<int32_t>(from.kind), 0, {}}, true};
      return AicpuDeclaredAttr{Default(name, from.kind, *from.default_value), false};
    });
    attr_count = schema.attrs.size();
  }

 private:
  // Makes an array of convert(item) for each item, which lives as long as this schema.
  template <typename Items, typename Convert>
  auto OwnedArray(const Items& items, const Convert& convert) -> decltype(convert(items[0]))* {
    using Item = decltype(convert(items[0]));
    const std::shared_ptr<Item[]> array(new Item[items.size() + 1]());  // the zero at the end closes a string
    std::transform(items.begin(), items.end(), array.get(), convert);
    arrays_.push_back(array);
    return array.get();
  }
  template <typename Items>
  auto OwnedArray(const Items& items) -> typename Items::value_type* {
    return OwnedArray(items, [](typename Items::value_type item) { return item; });
  }
  const char* OwnedText(const std::string& text) { return OwnedArray(text); }

  AicpuPort Port(const OperatorSchema::Port& port) {
    std::vector<DLDataType> dtypes;
    for (DataType dtype : port.dtypes) {
      if (const std::optional<DLDataType> named = ToDlpack(dtype)) dtypes.push_back(*named);
    }
    return {OwnedText(port.name), static_cast<int32_t>(port.arity), OwnedArray(dtypes), dtypes.size(),
            port.same_dtype_as.empty() ? nullptr : OwnedText(port.same_dtype_as)};
  }

  AicpuAttr Default(const char* name, Kind kind, const AttrValue& value) {
    const auto text = [&](const std::string& item) { return OwnedText(item); };
    const auto row = [&](const std::vector<int64_t>& item) { return AicpuInts{OwnedArray(item), item.size()}; };
    switch (kind) {
      case Kind::kInt:
        return AicpuIntAttr(name, value.GetInt());
      case Kind::kBool:
        return AicpuBoolAttr(name, value.GetBool());
      case Kind::kFloat:
        return AicpuFloatAttr(name, value.GetFloat());
      case Kind::kString:
        return AicpuStringAttr(name, OwnedText(value.GetString()));
      case Kind::kType:
        return AicpuTypeAttr(name, TypeOrZero(value.GetDataType()));
      case Kind::kListInt:
        return AicpuListIntAttr(name, OwnedArray(value.GetListInt()), value.ListIntSize());
      case Kind::kListFloat:
        return AicpuListFloatAttr(name, OwnedArray(value.GetListFloat()), value.ListFloatSize());
      case Kind::kListBool:
        return AicpuListBoolAttr(name, OwnedArray(value.GetListBool()), value.ListBoolSize());
      case Kind::kListString:
        return AicpuListStringAttr(name, OwnedArray(value.GetListString(), text), value.ListStringSize());
      case Kind::kListType:
        return AicpuListTypeAttr(name, OwnedArray(value.GetListDataType(), TypeOrZero), value.ListDataTypeSize());
      case Kind::kListListInt:
        return AicpuListListIntAttr(name, OwnedArray(value.GetListListInt(), row), value.GetListListInt().size());
      default: {
        // The only other default that a proto can write is `Tensor()`, which has no value.
        static constexpr DLTensor kNoValue = {nullptr, {kDLCPU, 0}, 0, {kDLFloat, 32, 1}, nullptr, nullptr, 0};
        return AicpuTensorAttr(name, &kNoValue);
      }
    }
  }

  std::vector<std::shared_ptr<void>> arrays_;
};

}  // namespace
}  // namespace aicpu::c

namespace c = aicpu::c;

uint32_t AicpuGetSchema(const char* op, const AicpuSchema** schema) {
  if (schema != nullptr) *schema = nullptr;
  return c::AtBoundary(__func__, op, [&] {
    if (schema == nullptr) throw c::Refusal{"the place for the schema is null"};
    aicpu::OperatorSchema found;
    const uint32_t status = GetSchema(op, &found);
    if (status == AICPU_STATUS_OK) *schema = new c::OwnedSchema(found);
    return status;
  });
}

void AicpuFreeSchema(const AicpuSchema* schema) { delete static_cast<const c::OwnedSchema*>(schema); }
