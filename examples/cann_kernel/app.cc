// Calls the folder's op by its name: InferOp to size the output, and RunOp to fill it.
#include <aicpu/aicpu.h>

#include <iostream>

int main() {
  const float x[] = {1, 10};
  const float y[] = {0, 4, 12};
  const std::vector<aicpu::InputTensor> inputs = {{x, {2, 1}}, {y, {3}}};

  std::vector<aicpu::TensorSpec> specs;
  std::vector<float> z;
  uint32_t status = aicpu::InferOp("AbsDiff", inputs, {}, &specs);
  if (status == aicpu::KERNEL_STATUS_OK) {
    z.resize(specs[0].dims[0] * specs[0].dims[1]);
    status = aicpu::RunOp("AbsDiff", inputs, {{specs[0].dtype, z.data(), specs[0].dims}});
  }
  if (status != aicpu::KERNEL_STATUS_OK) std::cerr << aicpu::LastErrorMessage() << '\n';
  for (float value : z) std::cout << value << '\n';
  return static_cast<int>(status);
}
