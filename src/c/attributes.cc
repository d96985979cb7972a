// The functions that make an AicpuAttr, and its conversion to an Attribute.
#include <algorithm>

#include "aicpu/kernel_utils.h"
#include "boundary.h"
#include "convert.h"

namespace aicpu::c {
namespace {

using Value = decltype(AicpuAttr::value);

template <typename T>
AicpuAttr Make(const char* name, AicpuAttrKind kind, T Value::*member, T value, size_t count = 0) {
  AicpuAttr attr{name, kind, count, {}};
  attr.value.*member = value;
  return attr;
}

// Copies a C array into a vector, passing each item through `convert`.
template <typename T, typename Item>
std::vector<T> ListOf(const Item* items, size_t count, T (*convert)(const Item&)) {
  RequireArray("has a list that", items, count);
  std::vector<T> list;
  std::transform(items, items + count, std::back_inserter(list), convert);
  return list;
}

template <typename T>
std::vector<T> ListOf(const T* items, size_t count) {
  return ListOf<T, T>(items, count, [](const T& item) { return item; });
}

std::string StringOf(const char* const& text) {
  if (text == nullptr) throw Refusal{"has a null string"};
  return text;
}

// A DLDataType of all zeros stands for DT_UNDEFINED.
DataType DataTypeOf(const DLDataType& dtype) {
  return dtype.code == 0 && dtype.bits == 0 && dtype.lanes == 0 ? DT_UNDEFINED : FromDlpack(dtype);
}

std::vector<int64_t> IntsOf(const AicpuInts& row) { return ListOf(row.values, row.count); }

TensorShape ShapeOf(const AicpuInts& dims) {
  TensorShape shape = *CpuKernelUtils::CreateTensorShape();
  shape.SetDimSizes(IntsOf(dims));
  return shape;
}

Tensor DenseTensorOf(const DLTensor& given) {
  const auto [dtype, data, dims, strides] = ViewOf(given);
  int64_t elements = 1;
  bool is_dense = true;
  for (size_t i = dims.size(); i-- > 0;) {
    is_dense = is_dense && (strides.empty() || dims[i] == 1 || strides[i] == elements);
    if (dims[i] < 0 || __builtin_mul_overflow(elements, dims[i], &elements) || elements > INT64_MAX / 16) {
      throw Refusal{"has a tensor whose dims are negative or too large"};
    }
  }
  if (!is_dense && elements > 0) throw Refusal{"has a tensor with strides, but it must be dense"};
  // A scalar with null data is allowed: it stands for `Tensor()`, which protos use as a default.
  if (data == nullptr && !dims.empty() && elements > 0) throw Refusal{"has a tensor whose data is null"};
  Tensor tensor = *CpuKernelUtils::CreateTensor();
  tensor.SetDataType(dtype);
  tensor.GetTensorShape()->SetDimSizes({dims.begin(), dims.end()});
  tensor.SetData(data);
  tensor.SetDataSize(data != nullptr ? elements * GetSizeByDataType(dtype) : 0);
  return tensor;
}

}  // namespace

Attribute AttributeOf(const AicpuAttr& attr) {
  const auto& [name, kind, count, value] = attr;
  if (name == nullptr) throw Refusal{"has a null name"};
  if (kind == AICPU_ATTR_TENSOR && value.tensors == nullptr) throw Refusal{"has a null tensor"};
  switch (kind) {  // clang-format off
    case AICPU_ATTR_INT:           return {name, value.integer};
    case AICPU_ATTR_BOOL:          return {name, value.boolean};
    case AICPU_ATTR_FLOAT:         return {name, value.real};
    case AICPU_ATTR_STRING:        return {name, StringOf(value.string)};
    case AICPU_ATTR_TYPE:          return {name, DataTypeOf(value.dtype)};
    case AICPU_ATTR_LIST_INT:      return {name, ListOf(value.integers, count)};
    case AICPU_ATTR_LIST_FLOAT:    return {name, ListOf(value.reals, count)};
    case AICPU_ATTR_LIST_BOOL:     return {name, ListOf(value.booleans, count)};
    case AICPU_ATTR_LIST_STRING:   return {name, ListOf(value.strings, count, StringOf)};
    case AICPU_ATTR_LIST_TYPE:     return {name, ListOf(value.dtypes, count, DataTypeOf)};
    case AICPU_ATTR_LIST_LIST_INT: return {name, ListOf(value.rows, count, IntsOf)};
    case AICPU_ATTR_SHAPE:         return {name, ShapeOf({value.integers, count})};
    case AICPU_ATTR_TENSOR:        return {name, DenseTensorOf(*value.tensors)};
    case AICPU_ATTR_LIST_SHAPE:    return {name, ListOf(value.rows, count, ShapeOf)};
    case AICPU_ATTR_LIST_TENSOR:   return {name, ListOf(value.tensors, count, DenseTensorOf)};
    default:                       break;
  }  // clang-format on
  throw Refusal{"has the unknown kind " + std::to_string(kind) + "; make it with AicpuIntAttr or the like"};
}

}  // namespace aicpu::c

using aicpu::c::Make;
using aicpu::c::Value;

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
