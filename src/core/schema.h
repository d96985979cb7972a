// What a built-in op takes and gives. These tables are constants, so that a call reads them with nothing to set up.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "aicpu/span.h"
#include "base/dtypes.h"

namespace aicpu::lib_impl {

// An input or an output. It has one of some dtypes, or that of an earlier input.
struct Port {
  struct Like {
    size_t input;
  };

  // Optional inputs come after all the others. A caller leaves one off the end, or gives it the dtype DT_UNDEFINED.
  enum Presence { kRequired, kOptional };

  constexpr Port(const char* port_name, DataTypeSet allowed, Presence presence = kRequired)
      : name(port_name), dtypes(allowed), optional(presence == kOptional) {}
  constexpr Port(const char* port_name, Like other, Presence presence = kRequired)
      : name(port_name), like(static_cast<int>(other.input)), optional(presence == kOptional) {}

  const char* name;
  DataTypeSet dtypes = {};  // an output has exactly one
  int like = -1;            // the input whose dtype it has, if not negative
  bool optional;
};

// The value of a built-in op's attribute.
using Option = std::variant<int64_t, bool, float, std::string_view>;

struct AttrSpec {
  std::string_view name;
  Option fallback;                       // the default, which also gives the kind
  Span<std::string_view> mistakes = {};  // what other libraries call it
};

inline constexpr std::string_view kAxisMistakes[] = {"dim", "dims", "dimension"};

struct Schema {
  std::string_view name;
  Span<Port> inputs;
  Span<Port> outputs;
  Span<AttrSpec> attrs = {};
};

}  // namespace aicpu::lib_impl
