// Finds a byte that two shards of one ParallelFor write, even if they write the same value.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace aicpu_check {

using MemorySpans = std::vector<std::pair<char*, int64_t>>;

// Each shard finds the memory as it was before the first shard ran. Their writes are merged when the watch ends.
class WriteWatch {
 public:
  explicit WriteWatch(const MemorySpans& spans);
  WriteWatch(const WriteWatch&) = delete;
  WriteWatch& operator=(const WriteWatch&) = delete;
  ~WriteWatch();

  // Undoes the writes of the shard that just ran. Returns a byte that an earlier shard wrote too, or null.
  char* Collect();

 private:
  struct Watched {
    char* memory;
    std::string before;
    std::string merged;
  };

  std::vector<Watched> watched_;
};

}  // namespace aicpu_check
