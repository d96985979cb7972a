#include "aicpu/logging.h"

#include <pthread.h>
#include <strings.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include "platform/setting.h"

namespace aicpu {
namespace {

using Sink = std::function<void(LogLevel, std::string_view)>;

constexpr const char* kLevelNames[] = {"debug", "info", "warning", "error", "off"};

LogLevel LevelFromEnvironment() {
  const char* name = std::getenv("AICPU_LOG_LEVEL");
  if (name == nullptr || *name == '\0') return LogLevel::kOff;
  for (size_t level = 0; level < std::size(kLevelNames); ++level) {
    if (strcasecmp(name, kLevelNames[level]) == 0) return static_cast<LogLevel>(level);
  }
  std::fprintf(stderr, "aicpu warning: AICPU_LOG_LEVEL=%s is not debug, info, warning, error or off\n", name);
  return LogLevel::kWarning;
}

lib_impl::Setting<LogLevel, LevelFromEnvironment> least_level;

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

void SetLogSink(LogLevel level, Sink sink) {
  // Declared before the lock, so that the old sink is destroyed outside it.
  std::unique_ptr<std::shared_ptr<const Sink>> other;
  if (sink) other = std::make_unique<std::shared_ptr<const Sink>>(std::make_shared<const Sink>(std::move(sink)));
  const auto lock = LockSink();
  other.reset(std::exchange(current_sink, other.release()));
  if (current_sink != nullptr) {
    least_level.Set(level);
  } else {
    least_level.Reset();
  }
}

bool IsLogEnabled(LogLevel level) noexcept { return level >= least_level.Get() && level < LogLevel::kOff; }

void WriteLog(LogLevel level, std::string_view message) noexcept {
  if (!IsLogEnabled(level)) return;
  try {
    if (const auto sink = CurrentSink()) {
      (*sink)(level, message);
    } else {
      std::fprintf(stderr, "aicpu %s: %.*s\n", kLevelNames[static_cast<int>(level)], static_cast<int>(message.size()),
                   message.data());
    }
  } catch (...) {
    // A sink that throws loses its message, but must not change the call's result.
  }
}

}  // namespace aicpu
