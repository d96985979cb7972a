// Loads a module and runs one of its cases, which can take all memory away from every thread but the main one.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#ifdef AICPU_TEST_SANITIZED

int main() {
  std::puts("skipped: a sanitizer has its own malloc");
  return 77;
}

#else

namespace {

std::atomic<bool> starving{false};

bool IsStarved() { return starving && gettid() != getpid(); }

}  // namespace

extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t nmemb, size_t size);
void* malloc(size_t size) noexcept { return IsStarved() ? nullptr : __libc_malloc(size); }
void* calloc(size_t nmemb, size_t size) noexcept { return IsStarved() ? nullptr : __libc_calloc(nmemb, size); }
}

int main(int argc, char** argv) {
  void* module = argc == 3 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  void* run = module != nullptr ? dlsym(module, argv[2]) : nullptr;
  if (run == nullptr) {
    std::fprintf(stderr, "the arguments are a module and a case. %s\n", argc == 3 ? dlerror() : "");
    return EXIT_FAILURE;
  }
  return reinterpret_cast<bool (*)(std::atomic<bool>&)>(run)(starving) ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
