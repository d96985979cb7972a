// Where exceptions become statuses, as none may reach C.
#pragma once

#include <exception>
#include <new>
#include <string>

#include "aicpu/errors.h"

namespace aicpu::c {

// Thrown for bad input. A caller that knows which argument is at fault rethrows it with that name before the cause.
struct Refusal {
  std::string cause;
};

// Returns the status that `body` returns, or reports what it throws. `function` names the call if `op` is null.
template <typename Body>
uint32_t AtBoundary(const char* function, const char* op, const Body& body) noexcept {
  if (op == nullptr) return ReportFailure(function, ErrorKind::kBadInput, "the op's name is null");
  try {
    return body();
  } catch (const Refusal& refusal) {
    return ReportFailure(op, ErrorKind::kBadInput, refusal.cause);
  } catch (const std::bad_alloc&) {
    return ReportFailure(op, ErrorKind::kOutOfMemory, "out of memory");
  } catch (const std::exception& exception) {
    return ReportFailure(op, ErrorKind::kOther, exception.what());
  }
}

// Refuses an array that cannot be read. A count that no array has is most often a negative number.
template <typename T>
void RequireArray(const char* name, const T* items, size_t count) {
  constexpr size_t kLongest = INT32_MAX;
  if (items == nullptr && count > 0) throw Refusal{name + (" is null, but its count is " + std::to_string(count))};
  if (count > kLongest) throw Refusal{name + (" has a count of " + std::to_string(count) + ", which is over 2^31 - 1")};
}

}  // namespace aicpu::c
