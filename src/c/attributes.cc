// Makes C's attributes, and reads them as the library's.
#include "attributes.h"

#include "aicpu/kernel_utils.h"
#include "boundary.h"
#include "tensors.h"

namespace aicpu::lib_impl::c {
namespace {

using Value = decltype(AicpuAttr::value);

template <typename T>
AicpuAttr Make(const char* name, AicpuAttrKind kind, T Value::*member, T value, size_t count = 0) {
  AicpuAttr attr{name, kind, count, {}};
  attr.value.*member = value;
  return attr;
}

template <typename T>
std::vector<T> List(const T* items, size_t count) {
  RequireArray("has a list that", items, count);
  std::vector<T> list(items, items + count);
  return list;
}

std::string String(const char* text) {
  if (text == nullptr) throw Refusal{"has a null string"};
  return text;
}

DataType Type(DLDataType dtype) {
  return dtype.code == 0 && dtype.bits == 0 && dtype.lanes == 0 ? DT_UNDEFINED : FromDlpack(dtype);
}

void SetTensor(const DLTensor& given, Tensor& tensor) {
  const BorrowedTensor view = Borrow(given);
  int64_t elements = 1;
  bool is_dense = true;
  for (size_t i = view.rank; i-- > 0;) {
    is_dense = is_dense && (view.strides == nullptr || view.dims[i] == 1 || view.strides[i] == elements);
    if (view.dims[i] < 0 || __builtin_mul_overflow(elements, view.dims[i], &elements) || elements > INT64_MAX / 16) {
      throw Refusal{"has a tensor whose dims are negative or too large"};
    }
  }
  if (!is_dense && elements > 0) throw Refusal{"has a tensor with strides, but it must be dense"};
  // Null data is the tensor with no value, which protos have as a default.
  if (view.data == nullptr && view.rank > 0 && elements > 0) throw Refusal{"has a tensor whose data is null"};
  tensor.SetDataType(view.dtype);
  tensor.GetTensorShape()->SetDimSizes({view.dims, view.dims + view.rank});
  tensor.SetData(view.data);
  tensor.SetDataSize(view.data != nullptr ? elements * GetSizeByDataType(view.dtype) : 0);
}

// Each list is set first, so that an empty one has its kind too.
void SetRareKind(const AicpuAttr& attr, AttrValue& to) {
  const Value& value = attr.value;
  switch (attr.kind) {
    case AICPU_ATTR_LIST_BOOL:
      return to.SetListBool(List(value.booleans, attr.count));
    case AICPU_ATTR_LIST_STRING:
      to.SetListString({});
      for (const char* text : List(value.strings, attr.count)) to.AddListString(String(text));
      return;
    case AICPU_ATTR_LIST_TYPE:
      to.SetListDataType({});
      for (DLDataType dtype : List(value.dtypes, attr.count)) to.AddListDataType(Type(dtype));
      return;
    case AICPU_ATTR_LIST_LIST_INT: {
      std::vector<std::vector<int64_t>> rows;
      for (AicpuInts row : List(value.rows, attr.count)) rows.push_back(List(row.values, row.count));
      return to.SetListListInt(rows);
    }
    case AICPU_ATTR_SHAPE:
      to.SetTensorShape(CpuKernelUtils::CreateTensorShape().get());
      return to.GetTensorShape()->SetDimSizes(List(value.integers, attr.count));
    case AICPU_ATTR_TENSOR:
      if (value.tensors == nullptr) throw Refusal{"has a null tensor"};
      to.SetTensor(CpuKernelUtils::CreateTensor().get());
      return SetTensor(*value.tensors, *to.GetTensor());
    case AICPU_ATTR_LIST_SHAPE:
      to.SetListTensorShape({});
      for (AicpuInts row : List(value.rows, attr.count)) {
        to.AddListTensorShape()->SetDimSizes(List(row.values, row.count));
      }
      return;
    case AICPU_ATTR_LIST_TENSOR:
      to.SetListTensor({});
      for (const DLTensor& tensor : List(value.tensors, attr.count)) SetTensor(tensor, *to.AddListTensor());
      return;
    default:
      throw Refusal{"has the unknown kind " + std::to_string(attr.kind) + "; make it with AicpuIntAttr or the like"};
  }
}

}  // namespace

BorrowedAttr Borrow(const AicpuAttr& attr, std::vector<std::shared_ptr<AttrValue>>& kept) {
  if (attr.name == nullptr) throw Refusal{"has a null name"};
  const Value& value = attr.value;
  switch (attr.kind) {  // clang-format off
    case AICPU_ATTR_INT:        return {attr.name, value.integer};
    case AICPU_ATTR_BOOL:       return {attr.name, value.boolean};
    case AICPU_ATTR_FLOAT:      return {attr.name, value.real};
    case AICPU_ATTR_STRING:     return {attr.name, String(value.string)};
    case AICPU_ATTR_TYPE:       return {attr.name, Type(value.dtype)};
    case AICPU_ATTR_LIST_INT:   return {attr.name, List(value.integers, attr.count)};
    case AICPU_ATTR_LIST_FLOAT: return {attr.name, List(value.reals, attr.count)};
    default:                    break;
  }  // clang-format on
  SetRareKind(attr, *kept.emplace_back(CpuKernelUtils::CreateAttrValue()));
  return {attr.name, {}, kept.back().get()};
}

}  // namespace aicpu::lib_impl::c

using aicpu::lib_impl::c::Make;
using aicpu::lib_impl::c::Value;

AicpuAttr AicpuIntAttr(const char* name, int64_t value) { return Make(name, AICPU_ATTR_INT, &Value::integer, value); }
AicpuAttr AicpuBoolAttr(const char* name, bool value) { return Make(name, AICPU_ATTR_BOOL, &Value::boolean, value); }
AicpuAttr AicpuFloatAttr(const char* name, float value) { return Make(name, AICPU_ATTR_FLOAT, &Value::real, value); }
AicpuAttr AicpuStringAttr(const char* name, const char* value) {
  return Make(name, AICPU_ATTR_STRING, &Value::string, value);
}
AicpuAttr AicpuTypeAttr(const char* name, DLDataType value) {
  return Make(name, AICPU_ATTR_TYPE, &Value::dtype, value);
}
AicpuAttr AicpuListIntAttr(const char* name, const int64_t* values, size_t count) {
  return Make(name, AICPU_ATTR_LIST_INT, &Value::integers, values, count);
}
AicpuAttr AicpuListFloatAttr(const char* name, const float* values, size_t count) {
  return Make(name, AICPU_ATTR_LIST_FLOAT, &Value::reals, values, count);
}
AicpuAttr AicpuListBoolAttr(const char* name, const bool* values, size_t count) {
  return Make(name, AICPU_ATTR_LIST_BOOL, &Value::booleans, values, count);
}
AicpuAttr AicpuListStringAttr(const char* name, const char* const* values, size_t count) {
  return Make(name, AICPU_ATTR_LIST_STRING, &Value::strings, values, count);
}
AicpuAttr AicpuListTypeAttr(const char* name, const DLDataType* values, size_t count) {
  return Make(name, AICPU_ATTR_LIST_TYPE, &Value::dtypes, values, count);
}
AicpuAttr AicpuListListIntAttr(const char* name, const AicpuInts* rows, size_t count) {
  return Make(name, AICPU_ATTR_LIST_LIST_INT, &Value::rows, rows, count);
}
AicpuAttr AicpuShapeAttr(const char* name, const int64_t* dims, size_t count) {
  return Make(name, AICPU_ATTR_SHAPE, &Value::integers, dims, count);
}
AicpuAttr AicpuTensorAttr(const char* name, const DLTensor* value) {
  return Make(name, AICPU_ATTR_TENSOR, &Value::tensors, value);
}
AicpuAttr AicpuListShapeAttr(const char* name, const AicpuInts* shapes, size_t count) {
  return Make(name, AICPU_ATTR_LIST_SHAPE, &Value::rows, shapes, count);
}
AicpuAttr AicpuListTensorAttr(const char* name, const DLTensor* values, size_t count) {
  return Make(name, AICPU_ATTR_LIST_TENSOR, &Value::tensors, values, count);
}
