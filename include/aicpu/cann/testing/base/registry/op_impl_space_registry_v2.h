// How a test finds the rules that IMPL_OP_INFERSHAPE registered.
#pragma once

#include "aicpu/cann/register/op_impl_registry.h"

namespace gert {

class OpImplSpaceRegistryV2 {
 public:
  // Null if the op is unknown.
  const OpImplKernelRegistry::OpImplFunctions* GetOpImpl(const char* op) const {
    return aicpu::lib_impl::FindInference(op);
  }
};

class DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance() {
    static DefaultOpImplSpaceRegistryV2 instance;
    return instance;
  }

  // Never null, so a test program needs no main of its own.
  std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const { return registry_; }

 private:
  std::shared_ptr<OpImplSpaceRegistryV2> registry_ = std::make_shared<OpImplSpaceRegistryV2>();
};

}  // namespace gert
