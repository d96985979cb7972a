#include "replay/signals.h"

#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>

namespace aicpu_check {
namespace {

Trace* traced = nullptr;
void (*signal_callback)() = nullptr;
std::atomic<pid_t> crashed_thread{0};

// Where the program lies in memory, as opposed to its shared libraries.
struct Program {
  uintptr_t load_address = 0;
  uintptr_t code_begin = UINTPTR_MAX;
  uintptr_t code_end = 0;
};

const Program program = [] {
  const auto read_first_object = [](dl_phdr_info* object, size_t, void* result) {
    Program& found = *static_cast<Program*>(result);
    found.load_address = object->dlpi_addr;
    for (const auto* segment = object->dlpi_phdr; segment != object->dlpi_phdr + object->dlpi_phnum; ++segment) {
      if (segment->p_type != PT_LOAD || (segment->p_flags & PF_X) == 0) continue;
      found.code_begin = std::min(found.code_begin, found.load_address + segment->p_vaddr);
      found.code_end = std::max(found.code_end, found.load_address + segment->p_vaddr + segment->p_memsz);
    }
    return 1;
  };
  Program found;
  dl_iterate_phdr(read_first_object, &found);
  return found;
}();

struct Walk {
  Frames frames = {};
  size_t count = 0;
};

_Unwind_Reason_Code AddFrame(_Unwind_Context* context, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  int interrupted = 0;
  const uintptr_t next = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted != 0) walk = {};  // the frames so far are the handler's
  const uintptr_t address = interrupted != 0 ? next : next - 1;
  if (address >= program.code_begin && address < program.code_end) {
    walk.frames[walk.count++] = address - program.load_address;
  }
  return walk.count < walk.frames.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// To tell a read from a write, a bad access is retried with its page readable. Only a write then faults again.
void OnSignal(int signal, siginfo_t* info, void* /*context*/) {
  pid_t first = 0;
  if (!crashed_thread.compare_exchange_strong(first, ThreadId()) && first != ThreadId()) {
    sleep(1);  // lets the first thread finish its report
    _exit(1);
  }
  char* address = signal == SIGSEGV && info->si_code == SEGV_ACCERR ? static_cast<char*>(info->si_addr) : nullptr;
  if (traced->signal != 0) {
    traced->wrote = address != nullptr && address == traced->address;
    _exit(1);
  }
  traced->signal = signal;
  traced->address = address;
  traced->frames = CurrentFrames();
  if (signal_callback != nullptr) {
    signal_callback();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  char* page = address - reinterpret_cast<uintptr_t>(address) % getpagesize();
  if (address == nullptr || mprotect(page, 1, PROT_READ) != 0) _exit(1);
}

}  // namespace

int ThreadId() { return static_cast<int>(syscall(SYS_gettid)); }

Frames CurrentFrames() {
  Walk walk;
  _Unwind_Backtrace(AddFrame, &walk);
  return walk.frames;
}

void TraceSignals(Trace& trace, void (*on_signal)()) {
  traced = &trace;
  signal_callback = on_signal;
  static char spare_stack[1 << 17];  // for when the stack overflows
  const stack_t stack = {spare_stack, 0, sizeof spare_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = OnSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM}) {
    sigaction(signal, &action, nullptr);
  }
}

bool IsAtomic(const Trace& trace) {
  if (trace.frames[0] == 0) return false;
  const auto* code = reinterpret_cast<const unsigned char*>(program.load_address + trace.frames[0]);
#ifdef __aarch64__
  uint32_t word = 0;
  std::memcpy(&word, code, sizeof word);
  return (word & 0x3F000000) == 0x08000000 || (word & 0x3F200C00) == 0x38200000;  // a store-exclusive, or LSE
#else
  if (*code == 0x66) ++code;  // the prefix of a 16-bit operand
  return *code == 0xF0;       // the lock prefix
#endif
}

}  // namespace aicpu_check
