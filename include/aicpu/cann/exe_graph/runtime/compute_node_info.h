#pragma once

#include "aicpu/cann/exe_graph/runtime/runtime_attrs.h"

namespace gert {

// The run of a node's tensors that one port of its proto has: none for an absent optional, several for a dynamic one.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

// All that a context knows of its node, but the inputs themselves. The fields are not in CANN.
struct ComputeNodeInfo {
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const {
    return port < input_ports.size() ? &input_ports[port] : nullptr;
  }

  std::string type;
  std::string name;
  std::vector<AnchorInstanceInfo> input_ports;
  std::vector<std::shared_ptr<const CompileTimeTensorDesc>> input_descs;
  std::vector<CompileTimeTensorDesc> output_descs;
  RuntimeAttrs attrs;
};

}  // namespace gert
