#include "floor.h"

#include <cstring>

#if defined(__x86_64__)
#include <emmintrin.h>
#define AICPU_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define AICPU_WIDEST_VECTORS
#endif

namespace aicpu::bench {
namespace {

constexpr int64_t kLine = 64;

AICPU_WIDEST_VECTORS void Read(const char* begin, const char* end) {
  uint64_t bits = 0;
  for (; begin < end; begin += sizeof(bits)) bits |= *reinterpret_cast<const uint64_t*>(begin);
  asm volatile("" : : "r"(bits));
}

void Write(char* begin, char* end, [[maybe_unused]] bool streaming) {
#if defined(__x86_64__)
  for (; streaming && begin < end; begin += 16) _mm_stream_si128(reinterpret_cast<__m128i*>(begin), _mm_set1_epi8(1));
#endif
  std::memset(begin, 1, end - begin);
}

// The start of part `part` of `parts`, in the whole cache lines of an array.
char* PartOf(const Array& array, int64_t part, int64_t parts) {
  const int64_t skipped = -reinterpret_cast<intptr_t>(array.data.get()) & (kLine - 1);
  return array.as<char>() + skipped + (array.bytes - skipped) / kLine * part / parts * kLine;
}

}  // namespace

void TouchOnce(const Workload& workload, const CpuKernelContext& ctx, bool streaming_stores) {
  // Streaming stores overlap with reads when the two alternate finely. The other kind is best in long runs.
  const int64_t parts = workload.Bytes() / (streaming_stores ? 8 << 10 : 128 << 10) + 1;
  CpuKernelUtils::ParallelFor(ctx, parts, 1, [&](int64_t begin, int64_t end) {
    for (int64_t part = begin; part < end; ++part) {
      for (const Array& in : workload.inputs) Read(PartOf(in, part, parts), PartOf(in, part + 1, parts));
      for (const Array& out : workload.outputs)
        Write(PartOf(out, part, parts), PartOf(out, part + 1, parts), streaming_stores);
    }
  });
}

}  // namespace aicpu::bench
