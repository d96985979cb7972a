// Between NumPy's arrays and the library's views.
#pragma once

#include <memory_resource>
#include <optional>
#include <string>

#include "aicpu/run_op.h"
#include "python_api.h"

namespace aicpu::python {

// Holds a call's dims, strides and numbers. Dims are copied, as another thread may reshape an array while an op runs.
class Memory final : public std::pmr::monotonic_buffer_resource {
 public:
  using monotonic_buffer_resource::monotonic_buffer_resource;

  // Room for `count` items. Unlike `allocate`, it makes no virtual call.
  template <typename T>
  T* Take(size_t count) {
    return static_cast<T*>(do_allocate(count * sizeof(T), alignof(T)));
  }
};

Span<int64_t> CopyDims(Span<int64_t> dims, Memory& memory);
bool AreEqual(Span<int64_t> a, Span<int64_t> b);
// The number of elements. It is a double, as that of an expanded tensor may overflow.
double CountOf(Span<int64_t> dims);

// Both raise an error that begins with `name`.
[[noreturn]] void RefuseDtype(const char* name, nb::handle dtype, const std::string& reason);
DataType RequireDtype(const char* name, nb::handle dtype);

// Why the library cannot use a NumPy array's memory as it is, or null if it can.
const char* ObstacleIn(nb::handle array, bool to_write);
TensorView ViewOfArray(nb::handle array, DataType dtype, Memory& memory);

// A NumPy array of the view's memory, which keeps any `owner` alive. If the view has null data, NumPy allocates some.
nb::object ArrayOfView(const TensorView& view, nb::object dtype, bool writable, nb::handle owner = {});

// The bytes of a view that is not empty lie in [begin, end).
struct Extent {
  explicit Extent(const TensorView& view);
  bool Meets(const Extent& other) const { return begin < other.end && other.begin < end; }

  uintptr_t begin;
  uintptr_t end;
};

}  // namespace aicpu::python
