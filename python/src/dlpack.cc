#include "dlpack.h"

#include <dlfcn.h>

#include "dtypes.h"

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

// The start of DLPack 1.x's DLPackExchangeAPI.
struct ExchangeApi {
  uint32_t major_version;
  uint32_t minor_version;
  const void* previous;
  void (*unused_functions[3])();
  int (*describe_tensor)(void* object, nb::dlpack::dltensor* result);  // may be null
};

// MeetPyTorch fills this in, under the GIL. Its references are never released.
struct {
  const ExchangeApi* api = nullptr;
  bool (*is_grad_enabled)() = nullptr;
  nb::handle tensor_type, parameter_type, forward_ad_globals;
  nb::handle requires_grad, is_neg, is_conj, storage_offset, increment_version;
} torch;

template <typename T>
const T* Contents(nb::handle capsule, const char* name) {
  if (!PyCapsule_IsValid(capsule.ptr(), name)) return nullptr;
  return static_cast<const T*>(PyCapsule_GetPointer(capsule.ptr(), name));
}

// Why the library cannot read a tensor, or null if it can.
const char* ObstacleIn(const nb::dlpack::dltensor& tensor) {
  enum Device { kCpu = 1, kPinnedForCuda = 3, kPinnedForRocm = 11, kManagedByCuda = 13 };
  const int32_t device = tensor.device.device_type;
  if (device != kCpu && device != kPinnedForCuda && device != kPinnedForRocm && device != kManagedByCuda) {
    return "it is not on the CPU";
  }
  if (tensor.ndim > NPY_MAXDIMS) return "its rank is too high";
  if (tensor.data == nullptr && CountOf({tensor.shape, static_cast<size_t>(tensor.ndim)}) > 0) return "it has no data";
  return FromDlpackDtype(tensor.dtype) ? nullptr : "its dtype is not supported";
}

bool IsDense(const nb::dlpack::dltensor& tensor) {
  uint64_t stride = 1;
  for (int d = tensor.ndim - 1; d >= 0 && tensor.strides != nullptr; --d) {
    if (static_cast<uint64_t>(tensor.strides[d]) != stride) return false;
    stride *= tensor.shape[d];
  }
  return true;
}

// A dense tensor gets no strides, which spares every later step from studying them.
TensorView ViewOf(const nb::dlpack::dltensor& tensor, Memory& memory) {
  const size_t rank = tensor.ndim;
  return {FromDlpackDtype(tensor.dtype).value_or(DT_UNDEFINED), static_cast<char*>(tensor.data) + tensor.byte_offset,
          CopyDims({tensor.shape, rank}, memory), CopyDims({tensor.strides, IsDense(tensor) ? 0 : rank}, memory)};
}

// These two skip Python's search for an attribute, which takes longer than reading it.
bool RequiresGrad(nb::handle tensor) {
  PyObject* property = torch.requires_grad.ptr();
  return Checked(MayWaitForGil(Py_TYPE(property)->tp_descr_get, property, tensor.ptr(), nullptr)).is(Py_True);
}

bool MayHaveTangents() {
  static const nb::handle kLevel = PyUnicode_InternFromString("_current_level");
  static const nb::handle kNoLevel = PyLong_FromLong(-1);  // Python has one object for each small int
  return !kNoLevel.is(PyDict_GetItemWithError(torch.forward_ad_globals.ptr(), kLevel.ptr()));
}

// Whether the tensor's memory is its whole value, so that no derivative, sign or conjugation would be lost.
bool IsPlain(nb::handle tensor, const nb::dlpack::dltensor& description) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(description.dtype.code);
  if (code != Code::Int && code != Code::UInt) {
    if (MayHaveTangents()) return false;
    if (torch.is_grad_enabled() && RequiresGrad(tensor)) return false;
    if (code == Code::Complex && Call(torch.is_conj, tensor).is(Py_True)) return false;
  }
  const auto address = reinterpret_cast<uintptr_t>(description.data);
  const uintptr_t width = description.dtype.bits / 8;
  // A slice of a freed storage has only its offset for an address. No storage is large enough to give it a high one.
  constexpr uintptr_t kBeyondAnyOffset = uintptr_t{1} << 46;
  if (address < kBeyondAnyOffset && address == nb::cast<uintptr_t>(Call(torch.storage_offset, tensor)) * width) {
    return false;
  }
  return (address & (width - 1)) == 0 && Call(torch.is_neg, tensor).is(Py_False);
}

void MeetPyTorch(nb::handle module) {
  const nb::object type = Attr(module, "Tensor");
  torch.api = Contents<ExchangeApi>(nb::getattr(type, "__dlpack_c_exchange_api__", nb::none()), "dlpack_exchange_api");
  if (torch.api == nullptr || torch.api->major_version != 1 || torch.api->describe_tensor == nullptr) return;
  const nb::object extension = Import("torch._C");
  // The grad mode has a function in PyTorch's stable C ABI. dlsym finds it among the extension's libraries.
  void* library = dlopen(nb::cast<const char*>(Attr(extension, "__file__")), RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  torch.is_grad_enabled = reinterpret_cast<bool (*)()>(dlsym(library, "aoti_torch_grad_mode_is_enabled"));
  if (torch.is_grad_enabled == nullptr) return;
  torch.forward_ad_globals = Attr(Import("torch.autograd.forward_ad"), "__dict__").release();
  torch.requires_grad = Attr(type, "requires_grad").release();
  torch.is_neg = Attr(type, "is_neg").release();
  torch.is_conj = Attr(type, "is_conj").release();
  torch.storage_offset = Attr(type, "storage_offset").release();
  torch.increment_version = Attr(extension, "_increment_version").release();
  torch.parameter_type = Attr(Import("torch.nn"), "Parameter").release();
  torch.tensor_type = type.inc_ref();
}

}  // namespace

nb::object FromCapsule(nb::handle capsule, bool to_write) {
  const auto* managed = Contents<ManagedTensor>(capsule, "dltensor_versioned");
  const auto* tensor = managed != nullptr ? &managed->tensor : Contents<nb::dlpack::dltensor>(capsule, "dltensor");
  if (tensor == nullptr) throw nb::value_error("its __dlpack__ returned no DLPack capsule");
  if (managed != nullptr && managed->major_version != 1) throw nb::value_error("it uses another version of DLPack");
  if (const char* obstacle = ObstacleIn(*tensor)) throw nb::value_error(obstacle);

  if (to_write && managed == nullptr && tensor->data != nullptr) {
    throw nb::value_error(
        "its DLPack is older than 1.0, as in PyTorch before 2.9, and does not tell whether a tensor is read-only. "
        "Upgrade, or pass a NumPy view of it");
  }
  Memory memory;
  const TensorView view = ViewOf(*tensor, memory);
  const bool writable = managed != nullptr && (managed->flags & kReadOnlyOrCopied) == 0;
  // A capsule that is never marked as used releases its tensor when it goes.
  return ArrayOfView(view, ToNumpyDtype(view.dtype), writable, capsule);
}

std::optional<TensorView> ViewOfTensor(nb::handle value, bool to_write, Memory& memory) {
  if (!value.type().is(torch.tensor_type) && !value.type().is(torch.parameter_type)) return std::nullopt;
  nb::dlpack::dltensor description;
  if (torch.api->describe_tensor(value.ptr(), &description) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  if (ObstacleIn(description) != nullptr) return std::nullopt;
  const TensorView view = ViewOf(description, memory);
  if (!IsPlain(value, description)) return std::nullopt;
  // Autograd then refuses to use a value that it saved before the write.
  if (to_write) Call(torch.increment_version, nb::make_tuple(value));
  return view;
}

nb::object FromTensor(nb::handle torch_module, nb::handle tensor, bool to_write) {
  if (!torch.tensor_type) MeetPyTorch(torch_module);
  Memory memory;
  const std::optional<TensorView> view = ViewOfTensor(tensor, to_write, memory);
  return view ? ArrayOfView(*view, ToNumpyDtype(view->dtype), true, tensor) : nb::none();
}

}  // namespace aicpu::python
