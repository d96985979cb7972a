#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "aicpu/attr_value.h"
#include "aicpu/export.h"
#include "aicpu/tensor.h"

namespace aicpu {

// One use of an op: its name, tensors and attributes. CpuKernelUtils::CreateNodeDef() makes them.
class AICPU_API NodeDef {
 public:
  void SetOpType(const std::string& op);
  std::string GetOpType() const;

  // Appends a tensor: DT_FLOAT, rank 0, FORMAT_NCHW and no data.
  std::shared_ptr<Tensor> AddInputs();
  std::shared_ptr<Tensor> AddOutputs();
  // Live views. Null if there is no such tensor.
  std::shared_ptr<Tensor> MutableInputs(int32_t index) const;
  std::shared_ptr<Tensor> MutableOutputs(int32_t index) const;
  int32_t InputsSize() const;
  int32_t OutputsSize() const;

  // Copies `value`. False if it is null, or if the name is taken: the first value stays.
  bool AddAttrs(const std::string& name, const AttrValue* value);
  std::unordered_map<std::string, std::shared_ptr<AttrValue>> Attrs() const;

  // Describes the node for people to read. Nothing parses this text.
  bool SerializeToString(std::string& text) const;

 private:
  friend struct lib_impl::Access;
  struct State;
  AICPU_HIDDEN explicit NodeDef(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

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
