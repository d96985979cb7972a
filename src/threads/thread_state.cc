#include "threads/thread_state.h"

#include <cstdlib>
#include <exception>
#include <new>

namespace aicpu::lib_impl {
namespace {

// Exceptions use a thread_local of the C++ runtime, which dlopen may have loaded too. So the first throw could abort
// just when it has a lack of memory to report. This touches it beforehand, in room that was free a moment ago.
bool PrepareForExceptions() {
  constexpr size_t kRoom = 4096;  // too large for malloc to keep it aside for requests of the same size
  void* volatile room = std::malloc(kRoom);
  if (room == nullptr) return false;
  std::free(room);
  [[maybe_unused]] const volatile int touched = std::uncaught_exceptions();
  return true;
}

}  // namespace

// This also runs when the library is loaded, as the first keys of a process need no memory, and a host may use up the
// rest.
void ThreadState::CreateKey() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    const auto destroy = [](void* held) {
      if (reinterpret_cast<uintptr_t>(held) == kStarved) return;
      static_cast<ThreadState*>(held)->~ThreadState();
      std::free(held);
    };
    if (pthread_key_t key = 0; pthread_key_create(&key, destroy) == 0) key_ = key;
  });
}

ThreadState* ThreadState::Create() noexcept {
  CreateKey();
  const bool was_starved = pthread_getspecific(key_) != nullptr;
  if (pthread_setspecific(key_, reinterpret_cast<void*>(kStarved)) != 0 || !PrepareForExceptions()) return nullptr;
  void* memory = std::malloc(sizeof(ThreadState));  // even the nothrow operator new throws inside
  if (memory == nullptr) return nullptr;
  auto* state = new (memory) ThreadState;
  if (was_starved) state->last_error = kOutOfMemory;
  pthread_setspecific(key_, state);
  return state;
}

}  // namespace aicpu::lib_impl
