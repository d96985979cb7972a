#include "pytorch.h"

#include <cstdint>

#include "dlpack.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

// Found once. The GIL guards them, as a static's initializer could deadlock if it gave the GIL up.
struct TensorMethods {
  nb::handle is_neg;
  nb::handle is_conj;
  nb::handle storage_offset;
} methods;

bool IsTensor(nb::handle value) {
  static const nb::handle kTorch = PyUnicode_InternFromString("torch");
  static nb::handle tensor_type;
  if (!tensor_type) {
    const nb::handle module = PyDict_GetItem(PyImport_GetModuleDict(), kTorch.ptr());
    nb::object type = module ? nb::getattr(module, "Tensor", nb::none()) : nb::none();
    if (!type.is_type()) return false;
    methods = {Attr(type, "is_neg").release(), Attr(type, "is_conj").release(), Attr(type, "storage_offset").release()};
    tensor_type = type.release();
  }
  return PyObject_TypeCheck(value.ptr(), reinterpret_cast<PyTypeObject*>(tensor_type.ptr())) != 0;
}

// A fake tensor, or one whose storage was freed, has a null pointer. A slice of it adds its offset to that.
bool HasStorage(nb::handle tensor, PyArrayObject* array) {
  const auto offset = nb::cast<uintptr_t>(Call(methods.storage_offset, tensor));
  return reinterpret_cast<uintptr_t>(PyArray_DATA(array)) != offset * PyArray_ITEMSIZE(array) ||
         PyArray_SIZE(array) == 0;
}

// PyTorch can put off a conjugation, and the imaginary part of such a tensor is a float one, not yet negated.
bool IsLazy(nb::handle tensor, PyArrayObject* array) {
  if (PyArray_ISINTEGER(array)) return false;
  return Call(methods.is_neg, tensor).is(Py_True) ||
         (PyArray_ISCOMPLEX(array) && Call(methods.is_conj, tensor).is(Py_True));
}

nb::object ShareQuickly(nb::handle value, bool to_write) {
  static const nb::handle kRequiresGrad = PyUnicode_InternFromString("requires_grad");
  try {
    if (!IsTensor(value)) return {};
    if (to_write && Checked(MayWaitForGil(PyObject_GetAttr, value.ptr(), kRequiresGrad.ptr())).is(Py_True)) return {};
    nb::object array = to_write ? FromDlpack(value, true) : BorrowFromDlpack(value);
    return array && HasStorage(value, ArrayOf(array)) && !IsLazy(value, ArrayOf(array)) ? array : nb::object();
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

nb::object ReadTensor(nb::handle value) { return ShareQuickly(value, false); }
nb::object WriteTensor(nb::handle value) { return ShareQuickly(value, true); }

nb::object ShareAnyTensor(nb::handle tensor, bool to_write) {
  nb::object array = FromDlpack(tensor, to_write);
  if (IsTensor(tensor) && !HasStorage(tensor, ArrayOf(array))) throw nb::value_error("it has no data");
  return array;
}

void MarkWritten(nb::handle value) {
  static nb::handle increment_version;
  if (!IsTensor(value)) return;
  if (!increment_version) increment_version = Attr(Import("torch.autograd.graph"), "increment_version").release();
  Call(increment_version, value);
}

}  // namespace aicpu::python
