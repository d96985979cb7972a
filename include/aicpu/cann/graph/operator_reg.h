// An op's proto, which becomes its schema. Inside namespace ge:
//   REG_OP(Cumsum).INPUT(x, TensorType::NumberType()).OUTPUT(y, ...).ATTR(reverse, Bool,
//   false).OP_END_FACTORY_REG(Cumsum)
#pragma once

#include "aicpu/cann/lib_impl/attr_of.h"
#include "aicpu/cann/lib_impl/ge_names.h"
#include "aicpu/kernel.h"
#include "aicpu/kernel_utils.h"
#include "aicpu/schema.h"

namespace ge {

// The graph engine's class, as a name only: `Tensor()` is the default of an attribute of that kind.
class Tensor {};

}  // namespace ge

namespace aicpu::lib_impl {

namespace attr_kinds {
using Int = int64_t;
using Bool = bool;
using Float = float;
using String = std::string;
using Type = ge::DataType;
using Tensor = ge::Tensor;
using ListInt = std::vector<Int>;
using ListBool = std::vector<Bool>;
using ListFloat = std::vector<Float>;
using ListString = std::vector<String>;
using ListType = std::vector<Type>;
using ListListInt = std::vector<ListInt>;
}  // namespace attr_kinds

inline std::shared_ptr<AttrValue> AttrOf(ge::Tensor /*empty*/) { return AttrOf(*CpuKernelUtils::CreateTensor()); }

// Types come as text, since real protos have many that are not valid C++.
class AICPU_API Proto {
 public:
  explicit Proto(const char* op) : op_(op) {}

  Proto& Input(const char* name, OperatorSchema::Arity arity, const char* type) {
    schema_.inputs.push_back({name, arity, {}, {}, type});
    return *this;
  }
  Proto& Output(const char* name, OperatorSchema::Arity arity, const char* type) {
    schema_.outputs.push_back({name, arity, {}, {}, type});
    return *this;
  }
  Proto& Symbol(const char* name, const char* type) {
    schema_.symbols[name] = type;
    return *this;
  }

  template <typename Kind>
  Proto& Attr(const char* name, bool required, const Kind& value) {
    const std::shared_ptr<AttrValue> held = AttrOf(value);
    schema_.attrs.push_back({name, KindOf(ValueOf(*held)), required ? nullptr : held});
    return *this;
  }

  bool Register();

 private:
  std::string op_;
  OperatorSchema schema_;
};

}  // namespace aicpu::lib_impl

#define REG_OP(op) [[maybe_unused]] static const bool AICPU_UNIQUE_NAME(__COUNTER__) = ::aicpu::lib_impl::Proto(#op)
#define OP_END_FACTORY_REG(op) Register();

#define INPUT(name, ...) Input(#name, ::aicpu::OperatorSchema::Arity::kOne, #__VA_ARGS__)
#define OPTIONAL_INPUT(name, ...) Input(#name, ::aicpu::OperatorSchema::Arity::kOptional, #__VA_ARGS__)
#define DYNAMIC_INPUT(name, ...) Input(#name, ::aicpu::OperatorSchema::Arity::kDynamic, #__VA_ARGS__)
#define OUTPUT(name, ...) Output(#name, ::aicpu::OperatorSchema::Arity::kOne, #__VA_ARGS__)
#define DYNAMIC_OUTPUT(name, ...) Output(#name, ::aicpu::OperatorSchema::Arity::kDynamic, #__VA_ARGS__)
#define DATATYPE(name, ...) Symbol(#name, #__VA_ARGS__)
#define ATTR(name, Kind, ...) Attr<::aicpu::lib_impl::attr_kinds::Kind>(#name, false, __VA_ARGS__)
#define REQUIRED_ATTR(name, Kind) Attr<::aicpu::lib_impl::attr_kinds::Kind>(#name, true, {})
