#pragma once

#include "aicpu/cann/graph/types.h"

namespace gert {

// Says how the accelerator pads a shape's rank, so here it says nothing.
class ExpandDimsType {};

// A tensor's format in its model, and in memory.
class StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*padding*/)
      : origin_(origin), storage_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  ge::Format GetStorageFormat() const { return storage_; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }

 private:
  ge::Format origin_ = ge::FORMAT_NCHW;
  ge::Format storage_ = ge::FORMAT_NCHW;
};

// A tensor's dtype and formats.
class CompileTimeTensorDesc : public StorageFormat {
 public:
  CompileTimeTensorDesc() = default;
  CompileTimeTensorDesc(ge::DataType dtype, const StorageFormat& format) : StorageFormat(format), dtype_(dtype) {}

  ge::DataType GetDataType() const { return dtype_; }
  void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
  const StorageFormat& GetFormat() const { return *this; }

 private:
  ge::DataType dtype_ = ge::DT_FLOAT;
};

}  // namespace gert
