#include "aicpu/logging.h"

#include <pthread.h>
#include <strings.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "platform/cancellation.h"
#include "platform/setting.h"
#include "threads/thread_state.h"

namespace aicpu {
namespace {

struct Sink {
  LogLevel level;
  std::function<void(LogLevel, std::string_view)> write;
};

constexpr const char* kLevelNames[] = {"debug", "info", "warning", "error", "off"};

LogLevel LevelFromEnvironment() {
  constexpr size_t kLongestQuoted = 100;
  const char* name = std::getenv("AICPU_LOG_LEVEL");
  if (name == nullptr || *name == '\0') return LogLevel::kOff;
  for (size_t level = 0; level < std::size(kLevelNames); ++level) {
    if (strcasecmp(name, kLevelNames[level]) == 0) return static_cast<LogLevel>(level);
  }
  std::fprintf(stderr, "aicpu warning: AICPU_LOG_LEVEL=%s is not debug, info, warning, error or off\n",
               std::strlen(name) <= kLongestQuoted ? name : "...");
  return LogLevel::kWarning;
}

lib_impl::Setting<LogLevel, LevelFromEnvironment> printed_level;

LogLevel PrintedLevel() { return printed_level.Get(); }

// The sink's level, or else the printed one.
lib_impl::Setting<LogLevel, PrintedLevel> least_level;

// The sink is never destroyed at exit, as static destructors may still log.
std::shared_ptr<const Sink>* current_sink = nullptr;
std::mutex sink_mutex;

std::unique_lock<std::mutex> LockSink() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  // A fork may catch another thread with the lock, and that thread does not exist in the child.
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { new (&sink_mutex) std::mutex; }); });
  return std::unique_lock(sink_mutex);
}

std::shared_ptr<const Sink> CurrentSink() {
  const auto lock = LockSink();
  return current_sink != nullptr ? *current_sink : nullptr;
}

}  // namespace

void SetLogSink(LogLevel level, std::function<void(LogLevel, std::string_view)> sink) {
  const lib_impl::CancellationDeferred deferred;
  // Declared before the lock, so that the old sink is destroyed outside it.
  std::unique_ptr<std::shared_ptr<const Sink>> other;
  if (sink) other = std::make_unique<std::shared_ptr<const Sink>>(new Sink{level, std::move(sink)});
  const auto lock = LockSink();
  other.reset(std::exchange(current_sink, other.release()));
  if (current_sink != nullptr) {
    least_level.Set(level);
  } else {
    printed_level.Reset();
    least_level.Reset();
  }
}

bool IsLogEnabled(LogLevel level) noexcept { return level >= least_level.Get() && level < LogLevel::kOff; }

void WriteLog(LogLevel level, std::string_view message) noexcept {
  if (!IsLogEnabled(level)) return;
  // A sink may call the library. What that logs is dropped, or the two could recurse until the stack ends.
  lib_impl::ThreadState* thread = lib_impl::ThreadState::Get();
  if (thread != nullptr && std::exchange(thread->in_log_sink, true)) return;
  const lib_impl::CancellationDeferred deferred;
  try {
    std::string abridged;
    if (message.size() > lib_impl::kLongestMessage) message = abridged = lib_impl::Abridged(message);
    // The sink may have changed since the check above, so the level is checked again, against where the message goes.
    const auto sink = CurrentSink();
    if (sink != nullptr) {
      if (level >= sink->level) sink->write(level, message);
    } else if (level >= PrintedLevel()) {
      std::fprintf(stderr, "aicpu %s: %.*s\n", kLevelNames[static_cast<int>(level)], static_cast<int>(message.size()),
                   message.data());
    }
  } catch (...) {
    // A sink that throws loses its message, but must not change the call's result.
  }
  if (thread != nullptr) thread->in_log_sink = false;
}

}  // namespace aicpu
