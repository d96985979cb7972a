// What an op takes and gives, declared once, as data. Binding, checks and messages all read it.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "base/dtypes.h"
#include "base/span.h"

namespace aicpu::lib_impl {

// An input or an output. It has one of some dtypes, or that of an earlier input.
struct Port {
  struct Like {
    size_t input;
  };

  constexpr Port(const char* port_name, DataTypeSet allowed) : name(port_name), dtypes(allowed) {}
  constexpr Port(const char* port_name, Like other) : name(port_name), like(static_cast<int>(other.input)) {}

  const char* name;
  DataTypeSet dtypes = {};  // of an output, just one
  int like = -1;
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
