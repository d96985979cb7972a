// Matches a call, which has flat lists of tensors and attributes by name, to an op's schema.
#pragma once

#include <stdexcept>

#include "aicpu/cann/exe_graph/runtime/compute_node_info.h"
#include "aicpu/cann/lib_impl/text.h"
#include "aicpu/schema.h"

namespace aicpu::lib_impl {

// Thrown for a call that does not match the schema.
struct Mismatch : std::runtime_error {
  template <typename... Parts>
  explicit Mismatch(const char* first, const Parts&... rest) : std::runtime_error(ConcatString(first, rest...)) {}
};

// For each port, which consecutive tensors of the call belong to it.
using Runs = std::vector<gert::AnchorInstanceInfo>;

// The tensors beyond those that the ports require go to the dynamic ports, equally, or else to the optional ones, in
// order. A tensor that has the name of an optional port goes to that one.
Runs BindInputs(const OperatorSchema& schema, const CpuKernelContext& ctx);
Runs BindOutputs(const OperatorSchema& schema, const CpuKernelContext& ctx);

// The value that the call gives the attribute, converted to the declared kind, or else the default.
Attribute::Value BindAttr(const OperatorSchema::Attr& declared, const CpuKernelContext& ctx);

// A port's declared type, parsed. A schema keeps the type as text, as many in real protos are not valid C++.
struct DeclaredType {
  std::string symbol;                 // such as T; empty if the text lists dtypes
  std::vector<DataType> dtypes;       // those allowed; DT_UNDEFINED stands for any that the library does not know
  std::vector<std::string> promotes;  // for Promote({...}), the symbols whose common dtype it is
};
DeclaredType ParseType(const OperatorSchema& schema, const std::string& text);

// The dtype that a port's declared type implies in this call, or DT_UNDEFINED.
DataType DeclaredDataType(const OperatorSchema& schema, const std::string& type, const Runs& inputs,
                          const CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
