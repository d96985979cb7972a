// The way in for bindings to other languages. A small call on a built-in op allocates nothing.
//
// Attributes are held to the op's schema more strictly than by RunOp, as no framework adds its own here. Each is
// converted to its declared kind, so that 2 for a float is 2.0. A built-in op refuses any unknown name, and a user's op
// one that looks like a declared name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "aicpu/attr_value.h"
#include "aicpu/attribute.h"
#include "aicpu/call_options.h"
#include "aicpu/export.h"

namespace aicpu::lib_impl {

struct BorrowedTensor {
  DataType dtype;
  void* data;  // element [0, ..., 0]
  size_t rank;
  const int64_t* dims;
  const int64_t* strides;  // in elements; null if it is dense
};

struct BorrowedAttr {
  std::string_view name;
  Attribute::Value value;
  const AttrValue* other = nullptr;  // takes the place of `value`, for the kinds that it cannot hold
};

struct BorrowedCall {
  std::string_view op;
  const BorrowedTensor* inputs = nullptr;
  size_t input_count = 0;
  const BorrowedTensor* outputs = nullptr;
  size_t output_count = 0;  // inference reads only this, and only for an op that has a dynamic output
  const BorrowedAttr* attrs = nullptr;
  size_t attr_count = 0;
  CallOptions options = {};
};

// Takes what inference finds: the number of outputs, and then each of them. An unknown rank is the dims {-2}.
class AICPU_API SpecSink {
 public:
  virtual void SetCount(size_t count) = 0;
  virtual void Set(size_t output, DataType dtype, const int64_t* dims, size_t rank) = 0;

 protected:
  ~SpecSink() = default;
};

// As RunOp, InferOp and ScratchBound. A kernel may set its outputs' dims, and `written` is told those with Set.
AICPU_API uint32_t RunBorrowed(const BorrowedCall& call, SpecSink* written = nullptr) noexcept;
AICPU_API uint32_t InferBorrowed(const BorrowedCall& call, SpecSink& outputs) noexcept;
AICPU_API uint32_t BoundBorrowed(const BorrowedCall& call, size_t* bytes) noexcept;

// Fails as a call of `op` does, for arguments that a binding cannot convert. The status is bad input or an inner error.
AICPU_API uint32_t FailBorrowed(std::string_view op, uint32_t status, std::string_view cause) noexcept;

// Tells `watcher` of each kernel that is registered from now on, on the registering thread. Only a name's first stays.
AICPU_API void WatchKernels(void (*watcher)(const std::string& op, bool is_first)) noexcept;

// LastErrorMessage() with no copy. It lasts until this thread's next failure.
AICPU_API const char* LastErrorText() noexcept;

}  // namespace aicpu::lib_impl
