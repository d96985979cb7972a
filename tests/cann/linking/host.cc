// host BEFORE_MAIN IN_MAIN [MODULE]: succeeds if those kernels, "user" or "built-in", answer at those times.
#include <dlfcn.h>

#include <iostream>
#include <string>

#include "aicpu/aicpu.h"

#if __has_include("cpu_kernel.h") || __has_include("securec.h")
#error "aicpu::aicpu must not put CANN's headers on the include path"
#endif

namespace {

std::string WhoAnswers() {
  const int32_t x = 0;
  int32_t y = -1;
  if (aicpu::RunOp("InvertPermutation", {{&x, {1}}}, {{&y, {1}}}) != 0) return aicpu::LastErrorMessage();
  return y == 42 ? "user" : y == 0 ? "built-in" : "nobody";
}

const std::string before_main = WhoAnswers();

}  // namespace

int main(int argc, char** argv) {
  if (argc > 3) {
    // The kernel must outlive dlclose, as the registry still points to it.
    void* module = dlopen(argv[3], RTLD_NOW);
    if (module == nullptr || dlclose(module) != 0) {
      std::cerr << dlerror() << '\n';
      return 1;
    }
  }
  const std::string in_main = WhoAnswers();
  std::cout << "before main: " << before_main << "; in main: " << in_main << '\n';
  return argc > 2 && before_main == argv[1] && in_main == argv[2] ? 0 : 1;
}
