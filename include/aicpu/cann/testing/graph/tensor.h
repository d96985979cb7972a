// The graph engine's descriptions. The repositories' test support fills them in, and only that engine would read them.
#pragma once

#include "aicpu/cann/graph/types.h"

namespace ge {

struct Shape {
  Shape() = default;
  explicit Shape(std::vector<int64_t> sizes) : dims(std::move(sizes)) {}

  std::vector<int64_t> dims;
};

struct TensorDesc {
  void SetDataType(DataType value) { dtype = value; }
  void SetShape(const Shape& value) { shape = value; }
  void SetOriginShape(const Shape& value) { origin_shape = value; }
  void SetFormat(Format value) { format = value; }
  void SetOriginFormat(Format value) { origin_format = value; }
  graphStatus SetShapeRange(const std::vector<std::pair<int64_t, int64_t>>& value) {
    shape_range = value;
    return GRAPH_SUCCESS;
  }

  DataType dtype = DT_FLOAT;
  Shape shape;
  Shape origin_shape;
  Format format = FORMAT_ND;
  Format origin_format = FORMAT_ND;
  std::vector<std::pair<int64_t, int64_t>> shape_range;
};

}  // namespace ge
