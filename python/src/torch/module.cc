// aicpu.torch._native. It is built without PyTorch, and finds what it needs of it when it is imported.
#include <nanobind/nanobind.h>

#include <exception>
#include <optional>

#include "aten_kernel.h"
#include "library.h"
#include "rows.h"
#include "threads.h"
#include "view.h"

namespace aicpu::torch {
namespace {

// The callers in _edges.py make the tensors dense, and check that their dtypes and shapes agree.
PickedRows Pick(nb::handle table, nb::handle index) { return {ViewOf(table), ViewOf(index)}; }

void BindEdgeLoops(nb::module_& module) {
  module.def("dot_rows", [](nb::handle a, nb::handle a_index, nb::handle b, nb::handle b_index, nb::handle out) {
    const PickedRows a_rows = Pick(a, a_index);
    const PickedRows b_rows = Pick(b, b_index);
    const View result = ViewOf(out);
    const nb::gil_scoped_release unlocked;
    return DotRows(a_rows, b_rows, result);
  });
  module.def(
      "add_where_equal",
      [](nb::handle a, nb::handle a_index, nb::handle b, nb::handle b_index, nb::handle out, nb::handle values) {
        const PickedRows a_rows = Pick(a, a_index);
        const PickedRows b_rows = Pick(b, b_index);
        const View result = ViewOf(out);
        const std::optional<View> factors = values.is_none() ? std::nullopt : std::optional(ViewOf(values));
        const nb::gil_scoped_release unlocked;
        return AddWhereEqual(a_rows, b_rows, factors ? &*factors : nullptr, result);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

// The type's own slot, as a method named __call__ would unpack the arguments only to pack them again.
PyObject* CallKernel(PyObject* self, PyObject* args, PyObject* keywords) {
  try {
    return nb::inst_ptr<AtenKernel>(self)->Call(nb::borrow<nb::tuple>(args), keywords).release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

void BindAtenKernel(nb::module_& module) {
  static const PyType_Slot kSlots[] = {{Py_tp_call, reinterpret_cast<void*>(CallKernel)}, {0, nullptr}};
  nb::class_<AtenKernel>(module, "AtenKernel", nb::type_slots(kSlots))
      .def(nb::init<const char*, bool, nb::object>(), nb::arg("op"), nb::arg("in_place"), nb::arg("warn").none())
      .def("serve",
           [](AtenKernel& kernel, const nb::args& args, const nb::kwargs& keywords) {
             return kernel.Serve({args, keywords, 0});
           })
      .def_rw("original", &AtenKernel::original)
      .def_rw("min_elements", &AtenKernel::min_elements)
      .def_ro("served_calls", &AtenKernel::served_calls);
}

}  // namespace
}  // namespace aicpu::torch

NB_MODULE(_native, module) {
  namespace nb = nanobind;
  nb::set_leak_warnings(false);  // PyTorch holds its Python kernels until after the interpreter has ended
  const nb::module_ torch = nb::module_::import_("torch");
  aicpu::torch::BindTensors(torch);
  aicpu::torch::BindThreads(nb::cast<const char*>(torch.attr("_C").attr("__file__")));
  module.def("infer_shapes", aicpu::torch::InferShapes);
  module.def("run", aicpu::torch::Run);
  aicpu::torch::BindEdgeLoops(module);
  aicpu::torch::BindAtenKernel(module);
}
