#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/node_def.h"

namespace aicpu {

// Fills in a node in one chain of calls:
//   NodeDefBuilder(node.get(), "name", "InvertPermutation").Input({"x", DT_INT32, {3}, x}).Output({"y", ...});
class AICPU_API NodeDefBuilder {
 public:
  // The tensor's data size becomes the shape's bytes, or 0 if the data is null or a dim is unknown.
  struct InputOutputNode {
    std::string name;
    DataType dtype = DT_FLOAT;
    std::vector<int64_t> dims;
    void* data = nullptr;
    Format format = FORMAT_NCHW;
  };

  static std::shared_ptr<NodeDef> CreateNodeDef();

  // `op` selects the kernel; `name` is not used. With a null node, the builder does nothing.
  NodeDefBuilder(NodeDef* node, const std::string& name, const std::string& op);

  NodeDefBuilder& Input(const InputOutputNode& input);
  NodeDefBuilder& Output(const InputOutputNode& output);

  NodeDefBuilder& Attr(const std::string& name, int32_t value);
  NodeDefBuilder& Attr(const std::string& name, int64_t value);
  NodeDefBuilder& Attr(const std::string& name, bool value);
  NodeDefBuilder& Attr(const std::string& name, float value);
  NodeDefBuilder& Attr(const std::string& name, double value);  // stored as float
  NodeDefBuilder& Attr(const std::string& name, const std::string& value);
  NodeDefBuilder& Attr(const std::string& name, const char* value);
  NodeDefBuilder& Attr(const std::string& name, DataType value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<int64_t>& value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<float>& value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<bool>& value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<std::string>& value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<DataType>& value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<std::vector<int64_t>>& value);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<Tensor*>& value);
  // A shape if the tag is "shape", and a list of them if it is "shape_list". Another tag adds nothing.
  NodeDefBuilder& Attr(const std::string& name, const std::vector<int64_t>& dims, const std::string& tag);
  NodeDefBuilder& Attr(const std::string& name, const std::vector<std::vector<int64_t>>& dims, const std::string& tag);
  // Null gives an attribute that is present but empty.
  NodeDefBuilder& Attr(const std::string& name, Tensor* value);
  NodeDefBuilder& Attr(const std::string& name, std::nullptr_t);

 private:
  NodeDef* node_;
};

}  // namespace aicpu
