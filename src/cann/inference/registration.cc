// The table of the rules that IMPL_OP_INFERSHAPE registers for each op.
#include <pthread.h>

#include <mutex>

#include "aicpu/cann/register/op_impl_registry.h"
#include "aicpu/registry.h"
#include "infer.h"

namespace aicpu::lib_impl {
namespace {

std::mutex table_mutex;
// Made on first use and never destroyed, as static constructors register and static destructors may still infer.
std::map<std::string, Inference>* inferences = nullptr;

template <typename Use>
auto WithTable(const Use& use) {
  const std::lock_guard lock(table_mutex);
  if (inferences == nullptr) {
    inferences = new std::map<std::string, Inference>;
    // A fork must not catch another thread with the lock, as that thread does not exist in the child.
    pthread_atfork([] { table_mutex.lock(); }, [] { table_mutex.unlock(); }, [] { table_mutex.unlock(); });
  }
  return use(*inferences);
}

// Several files may register one op. Each field keeps the first value that it is given.
template <typename Field>
void SetOnce(const char* op, Field Inference::*field, const Field& value) {
  WithTable([&](auto& table) {
    if (table[op].*field == Field()) table[op].*field = value;
  });
}

// An op's other fields and its proto may be registered after its rule, so each call looks them up.
template <InferredDims kDims>
uint32_t InferFromTable(CpuKernelContext& ctx) {
  return Infer(WithTable([&](auto& table) { return table.at(ctx.GetOpType()); }), kDims, ctx);
}

}  // namespace

InferenceRegistration::InferenceRegistration(const char* op) : op_(op) {
  WithTable([&](auto& table) { table.try_emplace(op); });
}

InferenceRegistration& InferenceRegistration::InferShape(Registry::InferShapeKernelFunc rule) {
  if (rule == nullptr) return *this;
  SetOnce(op_, &Inference::infer_shape, rule);
  CpuKernelRegister::Instance().RegisterShapeRule(op_, std::nullopt, InferFromTable<InferredDims::kExact>);
  return *this;
}

InferenceRegistration& InferenceRegistration::InferDataType(Registry::InferDataTypeKernelFunc rule) {
  SetOnce(op_, &Inference::infer_datatype, rule);
  return *this;
}

InferenceRegistration& InferenceRegistration::InferShapeRange(Registry::InferShapeRangeKernelFunc rule) {
  if (rule == nullptr) return *this;
  SetOnce(op_, &Inference::infer_shape_range, rule);
  CpuKernelRegister::Instance().RegisterLargestShapeRule(op_, InferFromTable<InferredDims::kLargest>);
  return *this;
}

InferenceRegistration& InferenceRegistration::InputsDataDependency(std::initializer_list<int32_t> ports) {
  SetOnce(op_, &Inference::value_inputs, std::vector(ports));
  return *this;
}

InferenceRegistration& InferenceRegistration::AddPrivateAttr(const char* name,
                                                             const std::shared_ptr<AttrValue>& value) {
  WithTable([&](auto& table) {
    std::vector<OperatorSchema::Attr>& attrs = table[op_].private_attrs;
    const auto has_its_name = [&](const OperatorSchema::Attr& other) { return other.name == name; };
    if (std::none_of(attrs.begin(), attrs.end(), has_its_name)) attrs.push_back({name, KindOf(ValueOf(*value)), value});
  });
  return *this;
}

const Inference* FindInference(const char* op) {
  if (op == nullptr) return nullptr;
  return WithTable([&](const auto& table) {
    const auto found = table.find(op);
    return found != table.end() ? &found->second : nullptr;
  });
}

}  // namespace aicpu::lib_impl
