#include "simd/stream.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/stream.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void StreamLines(char* out, const char* in, int64_t bytes, uintptr_t ahead) {
  const hn::ScalableTag<uint8_t> d;
  if (hn::Lanes(d) == 1) {
    std::memcpy(out, in, bytes);
    return;
  }
  for (int64_t line = 0; line < bytes; line += kCacheLine) {
    PrefetchLine(AddressOf(in + line) + ahead);
    for (int64_t i = line; i < line + kCacheLine; i += hn::Lanes(d)) {
      hn::Stream(hn::LoadU(d, reinterpret_cast<const uint8_t*>(in + i)), d, reinterpret_cast<uint8_t*>(out + i));
    }
  }
}

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

void StreamWriter::AppendPrefetching(const void* piece, int64_t bytes, uintptr_t upcoming) {
  const auto stream_lines = AICPU_ACTIVE(StreamLines);
  const char* in = static_cast<const char*>(piece);
  if (const int64_t waiting = Waiting(); waiting > 0) {
    const int64_t taken = std::min(bytes, kCacheLine - waiting);
    std::memcpy(line_ + waiting, in, taken);
    out_ += taken;
    in += taken;
    bytes -= taken;
    if (Waiting() > 0) return;
    if (out_ - begin_ >= kCacheLine) {
      stream_lines(out_ - kCacheLine, line_, kCacheLine, 0);
    } else {
      WritePartOfLine(kCacheLine);
    }
  }
  const int64_t whole = RoundDown(bytes, kCacheLine);
  stream_lines(out_, in, whole, upcoming - AddressOf(piece));
  if (bytes > whole) std::memcpy(line_, in + whole, bytes - whole);
  out_ += bytes;
}

void StreamWriter::MoveTo(void* out) {
  if (out == out_) return;
  WritePartOfLine(Waiting());
  begin_ = out_ = static_cast<char*>(out);
}

// The first and last lines of the range also hold bytes that are not this writer's.
void StreamWriter::WritePartOfLine(int64_t line_bytes) {
  const int64_t own = std::min(line_bytes, out_ - begin_);
  std::memcpy(out_ - own, line_ + line_bytes - own, own);
}

StreamWriter::~StreamWriter() {
  WritePartOfLine(Waiting());
  hwy::FlushStream();
}

}  // namespace aicpu::lib_impl
#endif
