// The one way in. Every entry point describes its caller's arguments as a Request, and hands that to Dispatch.
#pragma once

#include <optional>
#include <string_view>

#include "aicpu/context.h"
#include "core/call.h"

namespace aicpu::lib_impl {

class Request : public Arguments {
 public:
  virtual const Host& host() const = 0;

  // Before inference, which knows how many outputs the op has. A caller who brings outputs of its own ignores this.
  // With no count, the op has a dynamic output, and only the caller knows.
  virtual void ExpectOutputs(std::optional<size_t> /*count*/) {}
  // Takes the dtype and dims that were worked out for an output.
  virtual void SetOutputSpec(size_t i, DataType dtype, Dims dims) = 0;

  // Users' kernels and shape rules see their arguments as a context.
  virtual void WithContext(Mode mode, FunctionRef<CpuKernelContext&> use) = 0;
  // The scratch that it takes to give them one.
  virtual int64_t ScratchForContext() const { return 0; }

 protected:
  ~Request() = default;
};

// Runs or infers with what a user registered for `op`, or else with the built-in op. That one's call is left in `call`,
// from where it can be executed again. Call this inside Guarded.
uint32_t Dispatch(std::string_view op, Mode mode, Request& request, std::optional<Call>& call);
// The same, whatever users registered.
uint32_t Dispatch(const BuiltinOp& op, Mode mode, Request& request, std::optional<Call>& call);

uint32_t BoundScratch(std::string_view op, const Request& request, size_t* bytes);

// An attribute as a built-in op sees it. One of a kind that none takes is empty, or refused if the op declares it.
const Attribute::Value& ValueForBuiltin(std::string_view op, std::string_view name, const AttrValue& attr);

}  // namespace aicpu::lib_impl
