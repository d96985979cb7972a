// Each op is sound, but it or its test does something that looks like a fault.
#include <sys/mman.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <cstring>
#include <ctime>
#include <mutex>
#include <numeric>
#include <random>
#include <utility>

#include "short_ops.h"

OP(Copy) {
  return ForLarge(n, [&](auto begin, auto end) {
    EACH (i) y[i] = x[i];
  });
}

OP(Less) {
  for (int64_t i = 0; i < n; ++i) Out<bool>(0)[i] = In<uint64_t>(0)[i] < In<uint64_t>(1)[i];
  return 0;
}

OP(CopyBytes) {
  if (x != nullptr) std::memcpy(y, x, ctx->Input(0)->GetDataSize());
  return 0;
}

OP(Add) {
  if (n == 0 || Count(1) == 0) return 0;
  return ForLarge(n, [&](auto begin, auto end) {
    EACH (i) y[i] = x[i] + In<float>(1)[i % Count(1)];
  });
}

OP(WritesItsRef) { return x[1] = In<float>(1)[0], 0; }

OP(HasNoOutput) { return std::sort(x, x + n), 0; }

OP(SetsShape) { return ctx->Output(0)->GetTensorShape()->SetDimSizes({2, *In<int32_t>(0)}), 0; }

OP(KeepsPositives) {
  const int64_t count = std::copy_if(x, x + n, y, [](float value) { return value > 0; }) - y;
  ctx->Output(0)->GetTensorShape()->SetDimSizes({count});
  return 0;
}

OP(Pads) { return Copy(); }

OP(NeedsAlignment) {
  if (reinterpret_cast<uintptr_t>(x) % 16 != 0 || reinterpret_cast<uintptr_t>(y) % 16 != 0) abort();
  return Copy();
}

// A shard's last few elements take other code, as in Eigen.
OP(RoundsAtEdges) {
  return For(n, 1, [&](auto begin, auto end) {
    EACH (i) {
      const bool is_scalar = i >= end - (end - begin) % 4;
      y[i] = x[i] < 0 ? (is_scalar ? -0.0F : 0.0F) : is_scalar ? std::nextafter(x[i], 100.0F) : x[i];
    }
  });
}

OP(Scatters) {
  if (Count(1) != Count(2)) return Refuse("indices and updates differ in size");
  Copy();
  return ForLarge(Count(1), [&](auto begin, auto end) {
    EACH (i) y[In<int32_t>(1)[i]] = In<float>(2)[i];
  });
}

OP(Gathers) {
  std::atomic<bool> is_bad{false};
  ForLarge(Count(1), [&](auto begin, auto end) {
    EACH (i) {
      if (In<int32_t>(1)[i] >= n) return is_bad.store(true);
      y[i] = x[In<int32_t>(1)[i]];
    }
  });
  return is_bad ? Refuse("bad index") : 0;
}

// It bears a repeated axis, but has room for only eight.
OP(FlipsSigns) {
  if (Count(1) > 8) abort();
  return ForLarge(n, [&](auto begin, auto end) {
    EACH (i) y[i] = In<int32_t>(1)[0] == 0 ? -x[i] : x[i];
  });
}

OP(ReadsWiderAxis) {
  for (int64_t i = 0; i < n; ++i) y[i] = *In<int64_t>(1) == 1 ? x[i] : 0;
  return 0;
}

OP(CountsUnderLock) {
  std::mutex mutex;
  *Out<int64_t>(0) = 0;
  return For(n, 1, [&](auto begin, auto end) {
    const std::lock_guard lock(mutex);
    *Out<int64_t>(0) += end - begin;
  });
}

OP(CountsAtomically) {
  *Out<int64_t>(0) = 0;
  return For(n, 1, [&](auto begin, auto end) { __atomic_fetch_add(Out<int64_t>(0), end - begin, __ATOMIC_RELAXED); });
}

// Once tiling has made the sum long, its order shows.
OP(Averages) {
  std::vector<float> sums(n < kLarge ? 1 : Cpus());
  const auto add = [&](auto begin, auto end) {
    EACH (i) sums[i] = std::accumulate(x + n * i / sums.size(), x + n * (i + 1) / sums.size(), 0.0F);
  };
  n < kLarge ? add(0, 1) : void(For(sums.size(), 1, add));
  return *y = std::accumulate(sums.begin(), sums.end(), 0.0F) / n, 0;
}

OP(WritesInTwoPasses) {
  For(n, 1, [&](auto begin, auto end) {
    EACH (i) y[i] = 1;
  });
  return For(2, 1, [&](auto begin, auto end) {
    EACH (half)
      For(n / 2, 1, [&](int64_t from, int64_t to) {
        for (int64_t i = half * n / 2 + from; i < half * n / 2 + to; ++i) y[i] += x[i];
      });
  });
}

// Tiled, it calls ParallelFor 100,000 times.
OP(SplitsEachImage) {
  for (int64_t image = 0; image < n; image += 6) {
    For(6, 1, [&](auto begin, auto end) { std::copy(x + image + begin, x + image + end, y + image + begin); });
  }
  return 0;
}

OP(DrawsFromDevice) {
  return For(n, 1, [&](auto begin, auto end) {
    std::minstd_rand random(std::random_device{}());
    EACH (i) y[i] = random();
  });
}

OP(DrawsFromState) {
  return For(n, 1, [&](auto begin, auto end) {
    EACH (i) y[i] = rand();
  });
}

OP(DrawsFromClock) {
  return For(n, 1, [&](auto begin, auto end) {
    std::minstd_rand random(time(nullptr) + begin);
    EACH (i) y[i] = random();
  });
}

OP(TossesCoin) {
  return For(n, 1, [&](auto begin, auto end) {
    EACH (i) Out<bool>(0)[i] = i == 0 && std::random_device{}() % 2 == 0;
  });
}

// In one replay its time runs out, as if the check had been suspended.
bool* const was_held_up =
    static_cast<bool*>(mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
OP(IsHeldUp) {
  if (Cpus() == 3 && !std::exchange(*was_held_up, true)) raise(SIGALRM);
  return Copy();
}

bool is_mocked = false;
OP(NeedsMock) { return is_mocked ? Copy() : Refuse("no device"); }

OP(FillsInferred) { return Copy(); }
OP(Misinferred) { return Copy(); }
OP(HasBrokenGolden) { return Copy(); }
OP(HasFlatGolden) { return Copy(); }
OP(HasWideGolden) { return Copy(); }

OP(Scales) {
  const aicpu::AttrValue* factor = ctx->GetAttr("factor");
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] * (factor != nullptr ? factor->GetFloat() : 2);
  return 0;
}

OP(ScalesByOtherName) {
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] * ctx->GetAttr("alpha")->GetFloat();
  return 0;
}

OP(Conjugates) {
  for (int64_t i = 0; i < 2 * n; ++i) y[i] = i % 2 == 0 ? x[i] : -x[i];
  return 0;
}

// Of its optional inputs `scale` and `bias`, the test gives only the second.
OP(AddsBias) {
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] + *In<float>(1);
  return 0;
}

// As Eigen::numext::tan is.
[[gnu::always_inline]] inline float Tangent(const float& value) { return std::tan(value); }
OP(PassesInlineFunction) { return std::transform(x, x + n, y, Tangent), 0; }

OP(AddsAll) {
  std::fill_n(y, n, 0);
  for (uint32_t k = 0; k < ctx->GetInputsSize(); ++k) std::transform(y, y + n, In<float>(k), y, std::plus<>());
  return 0;
}

// It needs sorted bounds.
OP(CountsBelow) {
  const float* bounds = In<float>(1);
  for (int64_t i = 0; i < n; ++i) y[i] = std::lower_bound(bounds, bounds + Count(1), x[i]) - bounds;
  return 0;
}

// It differs from its golden if a lower bound is above its upper one.
OP(Clips) {
  for (int64_t i = 0; i < n; ++i) y[i] = std::max(std::min(x[i], In<float>(2)[i]), In<float>(1)[i]);
  return 0;
}

// It rounds integers up, where its golden rounds them down.
OP(Halves) {
  const aicpu::DataType dtype = ctx->Input(0)->GetDataType();
  for (int64_t i = 0; i < n; ++i) {
    if (dtype == aicpu::DT_FLOAT) y[i] = x[i] / 2;
    if (dtype == aicpu::DT_DOUBLE) Out<double>(0)[i] = In<double>(0)[i] / 2 * (1 + 1e-7);
    if (dtype == aicpu::DT_INT32) Out<int32_t>(0)[i] = (In<int32_t>(0)[i] + 1) / 2;
  }
  return dtype == aicpu::DT_FLOAT16 ? Refuse("bad dtype") : 0;
}

// It ignores its axis, and needs its optional attribute.
OP(SumsAlong) {
  if (ctx->GetAttr("scale") == nullptr) return Refuse("no scale");
  const int64_t rows = ctx->Input(0)->GetTensorShape()->GetDimSize(0);
  for (int64_t row = 0; row < rows; ++row) y[row] = std::accumulate(x + row * n / rows, x + (row + 1) * n / rows, 0.0F);
  return 0;
}

OP(TrustsIndex) {
  for (int64_t i = 0; i < n; ++i) y[i] = x[*In<int32_t>(1)];
  return 0;
}

// Its index has the dtype of its data.
OP(TrustsFloatIndex) {
  const bool is_float = ctx->Input(0)->GetDataType() == aicpu::DT_FLOAT;
  const int32_t index = is_float ? static_cast<int32_t>(*In<float>(1)) : *In<int32_t>(1);
  for (int64_t i = 0; i < n; ++i) y[i] = x[index];
  return 0;
}

// The built-in ops, as kernels that the recorder sees.
const bool kForwarded = [] {
  for (const char* op : {"InvertPermutation", "LinSpace", "RepeatInterleave", "ScatterElements", "SparseReshape"}) {
    aicpu::RegistCpuKernel(op, [kernel = aicpu::CpuKernelRegister::Instance().GetCpuKernel(op)] { return kernel; });
  }
  return true;
}();
