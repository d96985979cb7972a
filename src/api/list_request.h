// Serves the entry points whose tensors and attributes come in lists.
#pragma once

#include <vector>

#include "aicpu/lib_impl/binding.h"
#include "aicpu/tensor_spec.h"
#include "api/lists.h"

namespace aicpu::lib_impl {

uint32_t RunLists(const Lists& lists, SpecSink* written = nullptr) noexcept;
uint32_t BoundLists(const Lists& lists, size_t* bytes) noexcept;

// These are for lists with no outputs. An op that has a dynamic output gets `output_count`, or as many as the vector.
uint32_t InferLists(const Lists& lists, size_t output_count, SpecSink& outputs) noexcept;
uint32_t InferLists(const Lists& lists, std::vector<TensorSpec>* outputs) noexcept;

}  // namespace aicpu::lib_impl
