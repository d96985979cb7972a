#pragma once

namespace aicpu::lib_impl {

class CallScope;

// Whom a thread works for. A shard takes its caller's `call` along, whichever thread it runs on.
struct ThreadState {
  CallScope* call = nullptr;
  bool in_shard = false;
};

inline thread_local ThreadState this_thread;

}  // namespace aicpu::lib_impl
