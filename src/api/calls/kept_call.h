// A context keeps a built-in op's call. While only its data pointers change, a rerun checks only those.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "api/registry/lookup.h"
#include "core/call.h"

namespace aicpu::lib_impl {

struct Node;

// Counts the changes to a node after which a kept call must be checked anew: all but a new data pointer. The node
// shares it with its tensors, shapes and attributes. One of those that belongs to no node has none.
struct Revision {
  void Advance() const {
    if (count != nullptr) ++*count;
  }

  std::shared_ptr<std::atomic<uint64_t>> count;
};

class KeptCall {
 public:
  // Makes room to watch so many tensors, so that a run need not allocate.
  void Reserve(size_t tensors) { tensors_.reserve(tensors); }

  // Runs the kept call on the node's current data. False if there is none, or the node has changed in another way.
  bool Rerun(const Revision& revision, const Host& host) {
    // The call is marked as unchecked until the run has succeeded.
    const uint64_t checked = std::exchange(checked_version_, kUnchecked);
    if (checked != VersionOf(revision)) return false;
    for (const Watch& watch : tensors_) call_->Move(*watch.binding, *watch.data);
    call_->Execute(host);
    checked_version_ = checked;
    return true;
  }

  // dispatch(call) returns a status, and leaves a built-in op's call in its argument.
  template <typename Dispatch>
  uint32_t RunAnew(const Node& node, const Revision& revision, const Dispatch& dispatch) {
    const uint64_t version = VersionOf(revision);
    checked_version_ = kUnchecked;
    call_.reset();
    const uint32_t status = dispatch(call_);
    // Outputs that were sized have new dims, and the call is bound to the old.
    if (call_ && !call_->sized_outputs() && WatchNode(node)) checked_version_ = version;
    return status;
  }

 private:
  static constexpr uint64_t kUnchecked = UINT64_MAX;

  struct Watch {
    void* const* data;  // in the tensor's state, which lasts while the revision stays the same
    Call::Binding* binding;
  };

  // Changes with the node, and with each new kernel of a user's, which may have replaced the op.
  static uint64_t VersionOf(const Revision& revision) { return *revision.count + user_kernel_count; }

  // False if a handle was assigned a state from outside the node, whose changes the node's revision does not count.
  bool WatchNode(const Node& node);

  std::optional<Call> call_;
  uint64_t checked_version_ = kUnchecked;
  std::vector<Watch> tensors_;
};

}  // namespace aicpu::lib_impl
