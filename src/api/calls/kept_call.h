// A context keeps a built-in op's call. While only its buffers change, a rerun checks only those.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "api/registry/lookup.h"
#include "core/call.h"

namespace aicpu::lib_impl {

struct Node;

// The part of a Tensor that a rerun reads.
struct TensorBuffer {
  void* data = nullptr;
  uint64_t data_size = 0;
  uint64_t revision = 0;  // counts the changes after which the call must be checked anew
};

class KeptCall {
 public:
  // Makes room to watch the node's tensors and attributes, so that a run need not allocate.
  void Reserve(const Node& node);

  // Runs the kept call on the node's current buffers. False if there is none, or the node has changed in another way.
  bool Rerun(const Host& host) {
    // No revision ever falls, so their sum changes if any does. The count of users' kernels is part of the sum, as a
    // new one may have replaced the op.
    uint64_t revision = user_kernel_count.load(std::memory_order_acquire);
    // The call is marked as unchecked until the run has succeeded.
    const uint64_t checked = std::exchange(checked_revision_, kUnchecked);
    if (checked == kUnchecked) return false;
    for (const Watch& watch : tensors_) {
      revision += watch.buffer->revision + *watch.shape_revision;
      call_->Move(*watch.binding, watch.buffer->data, watch.buffer->data_size);
    }
    for (const auto& attr_revision : attrs_) revision += *attr_revision;
    if (revision != checked) return false;
    call_->Execute(host);
    checked_revision_ = checked;
    return true;
  }

  // dispatch(call) returns a status, and leaves a built-in op's call in its argument.
  template <typename Dispatch>
  uint32_t RunAnew(const Node& node, const Dispatch& dispatch) {
    const uint64_t kernels = user_kernel_count.load(std::memory_order_acquire);
    checked_revision_ = kUnchecked;
    call_.reset();
    const uint32_t status = dispatch(call_);
    // Outputs that were sized have new dims, and the call is bound to the old.
    if (call_ && !call_->sized_outputs()) checked_revision_ = kernels + WatchNode(node);
    return status;
  }

 private:
  static constexpr uint64_t kUnchecked = UINT64_MAX;

  // What a rerun reads of one tensor. The pointers are shared, as its handles may be assigned other states.
  struct Watch {
    std::shared_ptr<const TensorBuffer> buffer;
    std::shared_ptr<const uint64_t> shape_revision;
    Call::Binding* binding;
  };

  // Starts to watch the node's tensors and attributes, and returns the sum of their revisions.
  uint64_t WatchNode(const Node& node);

  std::optional<Call> call_;
  uint64_t checked_revision_ = kUnchecked;
  std::vector<Watch> tensors_;
  std::vector<std::shared_ptr<const uint64_t>> attrs_;
};

}  // namespace aicpu::lib_impl
