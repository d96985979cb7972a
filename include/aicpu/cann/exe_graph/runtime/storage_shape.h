#pragma once

#include "aicpu/cann/exe_graph/runtime/shape.h"

namespace gert {

// A tensor's dims in its model, and in memory.
class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  const Shape& GetShape() const { return origin_; }
  Shape& MutableShape() { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableStorageShape() { return storage_; }

 private:
  Shape origin_;  // first: see Tensor
  Shape storage_;
};

}  // namespace gert
