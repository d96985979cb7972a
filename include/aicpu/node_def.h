#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>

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

}  // namespace aicpu
