#include "pytorch.h"

#include "dlpack.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

// Never released, as they are needed until the interpreter has gone.
struct PyTorch {
  nb::handle tensor_type;
  nb::handle is_neg;
  nb::handle is_conj;
  nb::handle increment_version;
};

// Null unless the value is a PyTorch tensor.
const PyTorch* PyTorchOf(nb::handle value) {
  static PyTorch torch;  // guarded by the GIL, which a static's initializer could not safely give up
  if (!torch.tensor_type) {
    if (PyDict_GetItemString(PyImport_GetModuleDict(), "torch") == nullptr) return nullptr;
    const nb::object module = Import("torch");
    nb::object type = Attr(module, "Tensor");
    torch.is_neg = Attr(type, "is_neg").release();
    torch.is_conj = Attr(type, "is_conj").release();
    torch.increment_version = Attr(Import("torch.autograd.graph"), "increment_version").release();
    torch.tensor_type = type.release();
  }
  return PyType_IsSubtype(Py_TYPE(value.ptr()), reinterpret_cast<PyTypeObject*>(torch.tensor_type.ptr())) != 0
             ? &torch
             : nullptr;
}

// PyTorch can put off a conjugation, and the imaginary part of such a tensor is a float one, not yet negated.
bool IsLazy(const PyTorch& torch, nb::handle tensor, PyArrayObject* array) {
  if (PyArray_ISINTEGER(array)) return false;
  return Call(torch.is_neg, tensor).is(Py_True) ||
         (PyArray_ISCOMPLEX(array) && Call(torch.is_conj, tensor).is(Py_True));
}

nb::object Share(nb::handle value, bool to_write) {
  static const nb::handle kRequiresGrad = PyUnicode_InternFromString("requires_grad");
  try {
    const PyTorch* torch = PyTorchOf(value);
    if (torch == nullptr) return {};
    if (to_write && Checked(MayWaitForGil(PyObject_GetAttr, value.ptr(), kRequiresGrad.ptr())).is(Py_True)) return {};
    nb::object array = to_write ? FromDlpack(value) : BorrowFromDlpack(value);
    return !array || IsLazy(*torch, value, ArrayOf(array)) ? nb::object() : array;
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

nb::object ReadTensor(nb::handle value) { return Share(value, false); }
nb::object WriteTensor(nb::handle value) { return Share(value, true); }

void MarkWritten(nb::handle value) {
  if (const PyTorch* torch = PyTorchOf(value)) Call(torch->increment_version, value);
}

}  // namespace aicpu::python
