#include "replay/write_watch.h"

#include <algorithm>
#include <cstring>

namespace aicpu_check {

WriteWatch::WriteWatch(const MemorySpans& spans) {
  for (const auto& [memory, size] : spans) {
    watched_.push_back({memory, std::string(memory, size), std::string(memory, size)});
  }
}

WriteWatch::~WriteWatch() {
  for (const Watched& span : watched_) span.merged.copy(span.memory, span.merged.size());
}

char* WriteWatch::Collect() {
  constexpr size_t kChunk = 1024;
  char* overlap = nullptr;
  for (auto& [memory, before, merged] : watched_) {
    for (size_t begin = 0; begin < before.size(); begin += kChunk) {
      const size_t size = std::min(kChunk, before.size() - begin);
      if (std::memcmp(memory + begin, &before[begin], size) == 0) continue;
      for (size_t i = begin; i < begin + size; ++i) {
        if (memory[i] == before[i]) continue;
        if (merged[i] != before[i] && overlap == nullptr) overlap = memory + i;
        merged[i] = std::exchange(memory[i], before[i]);
      }
    }
  }
  return overlap;
}

}  // namespace aicpu_check
