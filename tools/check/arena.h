// The memory of one replay's tensors. A child process writes it, and its parent then reads it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "call.h"
#include "setup.h"

namespace aicpu_check {

using Mapping = std::unique_ptr<char, std::function<void(char*)>>;

// Zeros, shared with children. It throws std::bad_alloc.
Mapping MapShared(size_t size);

struct Spot {
  int buffer;
  int64_t offset;  // negative before its start
};

class Arena {
 public:
  Arena(const Call& call, const Setup& setup);

  const std::vector<char*>& addresses() const { return addresses_; }

  // The buffer that holds this address, or whose guard pages do.
  std::optional<Spot> Locate(const char* address) const;
  // A changed byte outside a buffer, where no guard page could be.
  std::optional<Spot> FindStrayWrite() const;

 private:
  struct Region {
    Mapping mapping;  // a guard, the pages, and a guard
    char* pages;
    int64_t pages_size;
    int64_t size;
    bool has_canary;
  };

  std::vector<Region> regions_;
  std::vector<char*> addresses_;
};

}  // namespace aicpu_check
