// Makes C's attributes, and reads them as the library's.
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

// A list of convert(item).
template <typename T, typename Item>
std::vector<T> List(const Item* items, size_t count, T (*convert)(const Item&)) {
  RequireArray("has a list that", items, count);
  std::vector<T> list;
  std::transform(items, items + count, std::back_inserter(list), convert);
  return list;
}

template <typename T>
std::vector<T> List(const T* items, size_t count) {
  return List<T, T>(items, count, [](const T& item) { return item; });
}

std::string String(const char* const& text) {
  if (text == nullptr) throw Refusal{"has a null string"};
  return text;
}

DataType Type(const DLDataType& dtype) {
  return dtype.code == 0 && dtype.bits == 0 && dtype.lanes == 0 ? DT_UNDEFINED : FromDlpack(dtype);
}

std::vector<int64_t> Ints(const AicpuInts& row) { return List(row.values, row.count); }

TensorShape Shape(const AicpuInts& dims) {
  TensorShape shape = *CpuKernelUtils::CreateTensorShape();
  shape.SetDimSizes(Ints(dims));
  return shape;
}

Tensor DenseTensor(const DLTensor& given) {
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
  // Null data is the tensor with no value, which protos have as a default.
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
    case AICPU_ATTR_STRING:        return {name, String(value.string)};
    case AICPU_ATTR_TYPE:          return {name, Type(value.dtype)};
    case AICPU_ATTR_LIST_INT:      return {name, List(value.integers, count)};
    case AICPU_ATTR_LIST_FLOAT:    return {name, List(value.reals, count)};
    case AICPU_ATTR_LIST_BOOL:     return {name, List(value.booleans, count)};
    case AICPU_ATTR_LIST_STRING:   return {name, List(value.strings, count, String)};
    case AICPU_ATTR_LIST_TYPE:     return {name, List(value.dtypes, count, Type)};
    case AICPU_ATTR_LIST_LIST_INT: return {name, List(value.rows, count, Ints)};
    case AICPU_ATTR_SHAPE:         return {name, Shape({value.integers, count})};
    case AICPU_ATTR_TENSOR:        return {name, DenseTensor(*value.tensors)};
    case AICPU_ATTR_LIST_SHAPE:    return {name, List(value.rows, count, Shape)};
    case AICPU_ATTR_LIST_TENSOR:   return {name, List(value.tensors, count, DenseTensor)};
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
