// Stands in for the real libsecurec, and for a part of the program that was compiled against its header.
#include <cstddef>

extern "C" {
[[gnu::noinline]] int memcpy_s(void* /*dst*/, size_t /*capacity*/, const void* /*src*/, size_t /*count*/) { return -1; }
[[gnu::noinline]] int memset_s(void* /*dst*/, size_t /*capacity*/, int /*value*/, size_t /*count*/) { return -2; }
}

bool ReachesMockLibsecurec() { return memcpy_s(nullptr, 0, nullptr, 0) == -1 && memset_s(nullptr, 0, 0, 0) == -2; }
