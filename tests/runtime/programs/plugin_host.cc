// Loads, uses and unloads a module in a loop. Its workers outlive each dlclose, so it must stay mapped.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace {

void Require(bool condition, const char* what) {
  if (condition) return;
  const char* cause = dlerror();
  std::fprintf(stderr, "failed: %s. %s\n", what, cause != nullptr ? cause : "");
  std::exit(EXIT_FAILURE);
}

}  // namespace

int main(int argc, char** argv) {
  Require(argc == 2, "the one argument is the module's path");
  for (int round = 0; round < 10; ++round) {
    void* module = dlopen(argv[1], RTLD_NOW);
    Require(module != nullptr, "the module loads");
    const auto run = reinterpret_cast<bool (*)()>(dlsym(module, "RunThreadedOps"));
    Require(run != nullptr && run(), "the ops are right");
    Require(dlclose(module) == 0, "the module closes");
    Dl_info info;
    Require(dladdr(reinterpret_cast<void*>(run), &info) != 0, "the module stays mapped");
  }
}
