#pragma once

#include "aicpu/attribute.h"

namespace aicpu::lib_impl {

inline std::vector<std::string> AttrNames(const CpuKernelContext& ctx) {
  std::vector<std::string> names;
  for (const Attribute& attr : AttributesOf(ctx)) names.push_back(attr.name);
  return names;
}

}  // namespace aicpu::lib_impl
