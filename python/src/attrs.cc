#include "attrs.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <vector>

#include "aicpu/kernel_utils.h"
#include "views.h"

namespace aicpu::python {
namespace {

using Integers = std::vector<int64_t>;

void SetTensor(nb::handle array, AttrValue& attr) {
  Argument argument{"a tensor", nb::borrow(array)};
  std::pmr::monotonic_buffer_resource memory;
  const BorrowedTensor view = BindInput("attribute", argument, memory);
  const std::shared_ptr<Tensor> tensor = CpuKernelUtils::CreateTensor();
  tensor->SetDataType(view.dtype);
  tensor->GetTensorShape()->SetDimSizes({view.dims, view.dims + view.rank});
  tensor->SetData(view.data);
  tensor->SetDataSize(PyArray_NBYTES(ArrayOf(array)));
  attr.SetTensor(tensor.get());
}

std::vector<DataType> ToDtypes(nb::handle values) {
  std::vector<DataType> dtypes;
  for (const nb::handle value : values) dtypes.push_back(static_cast<DataType>(nb::cast<int>(value)));
  return dtypes;
}

Integers FromDtypes(const std::vector<DataType>& dtypes) { return {dtypes.begin(), dtypes.end()}; }

}  // namespace

std::shared_ptr<AttrValue> ToAttr(AttrKind kind, nb::handle value) {
  std::shared_ptr<AttrValue> attr = CpuKernelUtils::CreateAttrValue();
  switch (kind) {  // clang-format off
    case AttrKind::kInt:         attr->SetInt(nb::cast<int64_t>(value)); break;
    case AttrKind::kBool:        attr->SetBool(nb::cast<bool>(value)); break;
    case AttrKind::kFloat:       attr->SetFloat(nb::cast<float>(value)); break;
    case AttrKind::kString:      attr->SetString(nb::cast<std::string>(value)); break;
    case AttrKind::kType:        attr->SetDataType(static_cast<DataType>(nb::cast<int>(value))); break;
    case AttrKind::kListInt:     attr->SetListInt(nb::cast<Integers>(value)); break;
    case AttrKind::kListFloat:   attr->SetListFloat(nb::cast<std::vector<float>>(value)); break;
    case AttrKind::kListBool:    attr->SetListBool(nb::cast<std::vector<bool>>(value)); break;
    case AttrKind::kListString:  attr->SetListString(nb::cast<std::vector<std::string>>(value)); break;
    case AttrKind::kListType:    attr->SetListDataType(ToDtypes(value)); break;
    case AttrKind::kListListInt: attr->SetListListInt(nb::cast<std::vector<Integers>>(value)); break;
    case AttrKind::kTensor:      SetTensor(value, *attr); break;
    default:                     throw nb::type_error("Python has no attributes of this kind");
  }  // clang-format on
  return attr;
}

nb::object FromAttr(AttrKind kind, const AttrValue& value) {
  switch (kind) {  // clang-format off
    case AttrKind::kInt:         return nb::cast(value.GetInt());
    case AttrKind::kBool:        return nb::cast(value.GetBool());
    case AttrKind::kFloat:       return nb::cast(value.GetFloat());
    case AttrKind::kString:      return nb::cast(value.GetString());
    case AttrKind::kType:        return nb::cast(static_cast<int>(value.GetDataType()));
    case AttrKind::kListInt:     return nb::cast(value.GetListInt());
    case AttrKind::kListFloat:   return nb::cast(value.GetListFloat());
    case AttrKind::kListBool:    return nb::cast(value.GetListBool());
    case AttrKind::kListString:  return nb::cast(value.GetListString());
    case AttrKind::kListType:    return nb::cast(FromDtypes(value.GetListDataType()));
    case AttrKind::kListListInt: return nb::cast(value.GetListListInt());
    default:                     return nb::none();
  }  // clang-format on
}

}  // namespace aicpu::python
