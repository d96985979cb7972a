// The memory of one replay's tensors. A child process writes it, and its parent then reads it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "record/call.h"
#include "replay/setup.h"

namespace aicpu_check {

using Mapping = std::unique_ptr<char, std::function<void(char*)>>;

// Maps zeroed memory that is shared with child processes, or throws std::bad_alloc.
Mapping MapShared(size_t size);

// A byte in or near one of a call's buffers.
struct Location {
  int buffer;
  int64_t offset;  // negative before the buffer's start

  bool IsInside(const Call& call) const { return offset >= 0 && offset < call.buffers[buffer].size(); }
};

class Arena {
 public:
  Arena(const Call& call, const Setup& setup);

  const std::vector<char*>& addresses() const { return addresses_; }

  // The buffer that holds this address, or whose guard pages do.
  std::optional<Location> Locate(const char* address) const;
  // A byte that was written beside a buffer, in the part of a page that no guard page could cover.
  std::optional<Location> FindStrayWrite() const;

 private:
  struct Region {
    Mapping mapping;  // the usable pages, with guard pages on each side
    char* pages;
    int64_t pages_size;
    int64_t size;     // of the buffer
    bool has_canary;  // the rest of the pages holds a known byte
  };

  std::vector<Region> regions_;
  std::vector<char*> addresses_;
};

}  // namespace aicpu_check
