#include "replay/replay.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <system_error>

#include "aicpu/registry.h"
#include "replay/scheduler.h"
#include "replay/signals.h"

extern "C" {
[[gnu::weak]] void __asan_init();
[[gnu::weak]] void __tsan_init();
// A sanitizer's report ends the process. What a test leaks, or frees in the wrong way, is not the kernel's fault.
const char* __asan_default_options() { return "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1"; }
const char* __tsan_default_options() { return "halt_on_error=1:report_signal_unsafe=0:allocator_may_return_null=1"; }
}

namespace aicpu_check {
namespace {

constexpr rlim_t kMaxHeapBytes = rlim_t{1} << 30;
constexpr size_t kMaxRank = 64;

// A Spec of fixed size, which a child process can leave in shared memory.
struct SharedSpec {
  aicpu::DataType dtype;
  size_t rank;
  int64_t dims[kMaxRank];
};

void Execute(const Call& call, const Setup& setup, const Arena& arena, Trace& trace, SharedSpec* specs) {
  MemorySpans written;
  for (int i = 0; i < static_cast<int>(call.buffers.size()); ++i) {
    if (call.MayBeWritten(i)) written.emplace_back(arena.addresses()[i], call.buffers[i].size());
  }
  setenv("MAX_COMPILE_CORE_NUMBER", std::to_string(setup.cpus).c_str(), /*replace=*/1);  // for GetMaxCompilerCoreNum
  Scheduler scheduler(setup, written, trace);
  aicpu::CpuKernelContext ctx(aicpu::HOST);
  ctx.Init(call.MakeNode(arena.addresses()).get());
  ctx.SetExecutor(&scheduler);
  for (uint32_t i = 0; setup.infer && i < ctx.GetOutputsSize(); ++i) {
    ctx.Output(i)->SetDataType(aicpu::DT_UNDEFINED);
    ctx.Output(i)->GetTensorShape()->SetDimSizes({-2});
  }

  auto& registry = aicpu::CpuKernelRegister::Instance();
  trace.status = setup.infer ? registry.InferShape(ctx) : registry.RunCpuKernel(ctx);
  if (trace.status != 0) {
    trace.error_kind = aicpu::LastErrorKind();
    aicpu::LastErrorMessage().copy(trace.message, sizeof trace.message - 1);
  }
  for (uint32_t i = 0; specs != nullptr && i < ctx.GetOutputsSize(); ++i) {
    const Dims dims = ctx.Output(i)->GetTensorShape()->GetDimSizes();
    specs[i].dtype = ctx.Output(i)->GetDataType();
    specs[i].rank = std::min(dims.size(), kMaxRank);
    std::copy_n(dims.begin(), specs[i].rank, specs[i].dims);
  }
  trace.finished = trace.signal == 0;
}

// How much of RLIMIT_DATA this process uses already.
rlim_t DataBytes() {
  std::ifstream sizes("/proc/self/statm");
  rlim_t pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> pages;
  return pages * getpagesize();
}

void ConfineChild(int log) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  const rlim_t max = DataBytes() + kMaxHeapBytes;
  const rlimit heap = {max, max};
  if (__asan_init == nullptr && __tsan_init == nullptr) setrlimit(RLIMIT_DATA, &heap);  // a sanitizer maps terabytes
  const auto microseconds = static_cast<int64_t>(time_limit * 1e6);
  const timeval limit = {microseconds / 1000000, microseconds % 1000000};
  const itimerval timer = {limit, limit};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

int Checked(int result, const char* function) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), function);
  return result;
}

std::string Tail(int file) {
  constexpr off_t kMaxLogBytes = 1 << 15;
  const off_t end = lseek(file, 0, SEEK_END);
  std::string text(std::min(end, kMaxLogBytes), '\0');
  text.resize(Checked(pread(file, text.data(), text.size(), end - text.size()), "pread"));
  return text;
}

Outcome ReplayOnce(const Call& call, const Setup& setup) {
  Outcome outcome{setup, Arena(call, setup)};
  const int outputs = call.size() - call.input_count();
  const Mapping shared = MapShared(sizeof(Trace) + outputs * sizeof(SharedSpec));
  Trace& trace = *new (shared.get()) Trace;
  auto* specs = reinterpret_cast<SharedSpec*>(&trace + 1);
  const int log = Checked(memfd_create("log", 0), "memfd_create");

  const pid_t child = Checked(fork(), "fork");
  if (child == 0) {
    ConfineChild(log);
    TraceSignals(trace);
    if (Trace unused; setup.second_call) Execute(call, setup, Arena(call, setup), unused, nullptr);
    Execute(call, setup, outcome.arena, trace, specs);
    _exit(0);
  }
  rusage usage = {};
  Checked(wait4(child, &outcome.wait_status, 0, &usage), "wait4");
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) outcome.seconds += time.tv_sec + time.tv_usec * 1e-6;

  outcome.trace = trace;
  for (int i = 0; i < outputs; ++i) {
    outcome.specs.push_back({specs[i].dtype, Dims(specs[i].dims, specs[i].dims + specs[i].rank)});
  }
  if (!trace.finished) outcome.log = Tail(log);
  close(log);
  return outcome;
}

}  // namespace

bool Outcome::returned_as_declared(const Call& call) const {
  const auto is_declared = [](const Spec& spec, const Operand& output) { return spec == output.spec; };
  return returned(0) && std::equal(specs.begin(), specs.end(), call.operands.begin() + call.input_count(), is_declared);
}

std::optional<Location> Outcome::FindBadAccess() const {
  return trace.signal != 0 ? arena.Locate(trace.address) : arena.FindStrayWrite();
}

std::string_view Outcome::BytesOf(const Call& call, int operand) const {
  const int buffer = call.operands[operand].buffer;
  return buffer < 0 ? std::string_view() : std::string_view(arena.addresses()[buffer], call.BytesOf(operand));
}

// The time limit also runs while the check is suspended or starved, so a replay that timed out idle gets a second try.
Outcome Replay(const Call& call, const Setup& setup) {
  Outcome outcome = ReplayOnce(call, setup);
  if (outcome.trace.signal == SIGALRM && outcome.seconds < time_limit / 4) return ReplayOnce(call, setup);
  return outcome;
}

void ReplayHere(const Call& call, const Setup& setup) {
  Trace trace;
  Execute(call, setup, Arena(call, setup), trace, nullptr);
}

}  // namespace aicpu_check
