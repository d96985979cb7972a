#include "dlpack.h"

#include <array>
#include <cstdint>

#include "dtypes.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

// DLPack 1.x's DLManagedTensorVersioned.
struct ManagedTensor {
  uint32_t major_version;
  uint32_t minor_version;
  void* context;
  void (*deleter)(ManagedTensor*);
  uint64_t flags;
  nb::dlpack::dltensor tensor;
};
constexpr uint64_t kReadOnlyOrCopied = 3;

// The start of its DLPackExchangeAPI.
struct ExchangeApi {
  uint32_t major_version;
  uint32_t minor_version;
  const void* previous;
  void (*allocator)();
  int (*export_tensor)(void* object, ManagedTensor** result);
  void (*import_tensor)();
  int (*describe_tensor)(void* object, nb::dlpack::dltensor* result);  // may be null
};

nb::object View(const nb::dlpack::dltensor& tensor, bool writable, nb::object owner) {
  constexpr int32_t kPinnedForCuda = 3;
  if (tensor.device.device_type != nb::device::cpu::value && tensor.device.device_type != kPinnedForCuda) {
    throw nb::value_error("it is not on the CPU");
  }
  const std::optional<DataType> dtype = FromDlpackDtype(tensor.dtype);
  if (!dtype) throw nb::value_error("its dtype is not supported");
  if (tensor.ndim > NPY_MAXDIMS) throw nb::value_error("its rank is too high");
  // NumPy would allocate in place of null data.
  if (tensor.data == nullptr && PyArray_MultiplyList(tensor.shape, tensor.ndim) != 0) {
    throw nb::value_error("it has no data");
  }

  std::array<npy_intp, NPY_MAXDIMS> strides;
  const bool strided = tensor.strides != nullptr && tensor.data != nullptr;
  for (int i = 0; strided && i < tensor.ndim; ++i) strides[i] = tensor.strides[i] * (tensor.dtype.bits / 8);
  nb::object array = Checked(PyArray_NewFromDescr(
      &PyArray_Type, ToNumpyDtype(*dtype), tensor.ndim, tensor.shape, strided ? strides.data() : nullptr,
      tensor.data == nullptr ? nullptr : static_cast<char*>(tensor.data) + tensor.byte_offset,
      writable && tensor.data != nullptr ? NPY_ARRAY_WRITEABLE : 0, nullptr));
  if (PyArray_SetBaseObject(ArrayOf(array), owner.release().ptr()) < 0) {
    throw nb::python_error();
  }
  return array;
}

nb::object View(const ManagedTensor& managed, nb::object owner) {
  if (managed.major_version != 1) throw nb::value_error("it uses another major version of DLPack");
  return View(managed.tensor, (managed.flags & kReadOnlyOrCopied) == 0, std::move(owner));
}

template <typename T>
const T* Contents(nb::handle capsule, const char* name) {
  if (!PyCapsule_IsValid(capsule.ptr(), name)) return nullptr;
  return static_cast<const T*>(PyCapsule_GetPointer(capsule.ptr(), name));
}

void Release(void* pointer) noexcept {
  auto* managed = static_cast<ManagedTensor*>(pointer);
  if (managed->deleter != nullptr) managed->deleter(managed);
}

const ExchangeApi* ExchangeApiOf(nb::handle tensor) {
  static const nb::handle kName = PyUnicode_InternFromString("__dlpack_c_exchange_api__");
  const auto* api = Contents<ExchangeApi>(nb::getattr(tensor.type(), kName, nb::none()), "dlpack_exchange_api");
  return api != nullptr && api->major_version == 1 ? api : nullptr;
}

}  // namespace

nb::object BorrowFromDlpack(nb::handle tensor) {
  const ExchangeApi* api = ExchangeApiOf(tensor);
  if (api == nullptr || api->describe_tensor == nullptr) return {};
  nb::dlpack::dltensor description;
  if (api->describe_tensor(tensor.ptr(), &description) != 0) throw nb::python_error();
  return View(description, false, nb::borrow(tensor));
}

nb::object FromDlpack(nb::handle tensor, bool to_write) {
  if (const ExchangeApi* api = ExchangeApiOf(tensor)) {
    ManagedTensor* managed = nullptr;
    if (api->export_tensor(tensor.ptr(), &managed) != 0) throw nb::python_error();
    return View(*managed, nb::capsule(managed, Release));
  }
  // A capsule that is never marked as used releases its tensor when it goes.
  const nb::object capsule = CallIn("aicpu._dlpack", "export", tensor);
  if (const auto* managed = Contents<ManagedTensor>(capsule, "dltensor_versioned")) return View(*managed, capsule);
  const auto* old = Contents<nb::dlpack::dltensor>(capsule, "dltensor");
  if (old == nullptr) throw nb::value_error("its __dlpack__ returned no DLPack capsule");
  nb::object array = View(*old, false, capsule);
  if (to_write && !PyArray_ISWRITEABLE(ArrayOf(array))) {
    throw nb::value_error(
        "its DLPack is older than 1.0, as in PyTorch before 2.9, and does not tell whether a tensor is read-only. "
        "Upgrade, or pass a NumPy view of it");
  }
  return array;
}

}  // namespace aicpu::python
