// Each op passes its test, and has one fault. A comment marks each line that the checker must name.
#include <unistd.h>

#include <cstring>
#include <utility>

#include "short_ops.h"

OP(ReadsPastEnd) {
  [[maybe_unused]] volatile float next = x[n];  // ReadsPastEnd
  return Copy();
}

OP(WritesBeforeStart) {
  y[-1] = 0;  // WritesBeforeStart
  return Copy();
}

OP(SkipsLastCell) { return std::copy_n(x, n - 1, y), 0; }

OP(ClearsTooFewBytes) { return std::memset(y, 0, n), 0; }

OP(SkipsSecondOutput) { return Copy(); }

OP(SkipsSumOfNothing) {
  if (n > 0) *y = 1;
  return 0;
}

OP(SkipsOutputOfEmptyInput) { return n == 0 ? 0 : Copy(); }

// It has two faults, in one tensor and with no line to tell them apart.
OP(HasTwoFaults) {
  Copy();
  if (ctx->Input(0)->GetDataType() == aicpu::DT_INT32) return ++Out<int32_t>(0)[0], 0;
  return y[0] = -x[0], 0;
}

OP(OverrunsQuantized) { return Out<int8_t>(0)[n] = 0, 0; }

// Only its serial path checks the output's size.
OP(ChecksSizeWhenSmall) {
  if (n < kLarge) return ctx->Output(0)->NumElements() < n ? Refuse("y is too small") : Copy();
  return For(n, 100, [&](auto begin, auto end) {
    EACH (i) y[i] = x[i];  // ChecksSizeWhenSmall
  });
}

OP(AddsToOutput) {
  for (int64_t i = 0; i < n; ++i) y[i] += x[i];
  return 0;
}

OP(RewritesInput) {
  static_cast<volatile float*>(x)[4] = x[4];  // RewritesInput
  return Copy();
}

OP(AbortsOnTwoCpus) {
  const auto copy = [&](auto begin, auto end) {
    EACH (i) y[i] = x[i];
  };
  if (n < kLarge) return Copy();
  if (Cpus() == 2) abort();  // AbortsOnTwoCpus
  return For(n, 100, copy);
}

OP(HasNoGrain) {
  const auto copy = [&](auto begin, auto end) {
    EACH (i) y[i] = x[i];
  };
  return aicpu::CpuKernelUtils::ParallelFor(*ctx, n, n / Cpus(), copy);  // HasNoGrain
}

OP(RestartsInEachShard) {
  return For(n, 1, [&](auto begin, auto end) {
    EACH (i) y[i] = x[i - begin];
  });
}

OP(NeedsShardsInOrder) {
  int64_t next = 0;
  return For(n, 1, [&](auto begin, auto end) {
    EACH (i) y[i] = x[__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)];
  });
}

OP(OverlapsShards) {
  return ForLarge(n, [&](auto begin, auto end) {
    for (int64_t i = begin; i < std::min(end + 1, n); ++i) y[i] = x[i];  // OverlapsShards
  });
}

// Two elements share a byte, and with 8 CPUs all shards have an even size.
OP(SharesByteWhenFine) {
  std::fill_n(Out<uint8_t>(0), n / 2, 0);
  return For(n, 1, [&](auto begin, auto end) {
    EACH (i) Out<uint8_t>(0)[i / 2] |= 1 << i % 2;  // SharesByteWhenFine
  });
}

// Its shards are over so soon that on a busy machine they do not meet by themselves.
OP(SharesScratch) {
  volatile float scratch[6] = {};
  return ForLarge(n / 6, [&](auto begin, auto end) {
    EACH (row) {
      for (int i = 0; i < 6; ++i) scratch[i] = x[row * 6 + i];
      for (int i = 0; i < 6; ++i) y[row * 6 + i] = std::exchange(scratch[i], 0.0F);
    }
  });
}

OP(OverrunsWhenLarge) {
  if (n < kLarge) return Copy();
  return For(n, 100, [&](auto begin, auto end) {
    for (int64_t i = begin; i <= end; ++i) y[i] = x[std::min(i, n - 1)];  // OverrunsWhenLarge
  });
}

OP(DropsRemainderWhenLarge) {
  if (n < 2'000'000) return Copy();
  return For(n / 7, 1000, [&](auto begin, auto end) { std::copy(x + begin * 7, x + end * 7, y + begin * 7); });
}

OP(NegatesWhenLarge) {
  return ForLarge(n, [&](auto begin, auto end) {
    EACH (i) y[i] = n < kLarge ? x[i] : -x[i];
  });
}

// A gather.
OP(DropsError) {
  const int32_t* indices = In<int32_t>(1);
  const auto gather = [&](auto begin, auto end) {
    EACH (i) {
      if (indices[i] >= n) return Refuse("bad index");
      y[i] = x[indices[i]];
    }
    return 0U;
  };
  return Count(1) < kLarge ? gather(0, Count(1)) : For(Count(1), 100, gather);
}

OP(DropsErrorOfScatter) {
  const int32_t* indices = In<int32_t>(1);
  const auto scatter = [&](auto begin, auto end) {
    EACH (i) {
      if (indices[i] >= n) return Refuse("bad index");
      y[indices[i]] = In<float>(2)[i];
    }
    return 0U;
  };
  if (Count(1) != Count(2)) return Refuse("indices and updates differ in size");
  Copy();
  return Count(1) < kLarge ? scatter(0, Count(1)) : For(Count(1), 100, scatter);
}

OP(DropsErrorOfRows) {
  const int64_t width = n / 3;
  const auto gather = [&](auto begin, auto end) {
    EACH (i) {
      if (In<int32_t>(1)[i] >= 3) return Refuse("bad index");
      std::copy_n(x + In<int32_t>(1)[i] * width, width, y + i * width);
    }
    return 0U;
  };
  return Count(1) < kLarge ? gather(0, Count(1)) : For(Count(1), 100, gather);
}

OP(Hangs) {
  while (Cpus() == 48) pause();  // Hangs
  return Copy();
}

OP(MissesGolden) {
  Copy();
  y[4] *= 1.01F;
  return 0;
}

OP(GivesNan) {
  Copy();
  y[1] = __builtin_nanf("");
  return 0;
}

// Both take a maximum from the wrong place, which is the same in their tests.
OP(UsesFirstRowsMaximum) {
  const int64_t width = ctx->Input(0)->GetTensorShape()->GetDimSize(1);
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] - *std::max_element(x, x + width);
  return 0;
}

OP(UsesMaximumOfThree) {
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] - *std::max_element(x, x + 3);
  return 0;
}

OP(AbortsOnScalar) {
  if (ctx->Input(0)->GetTensorShape()->GetDims() == 0) abort();  // AbortsOnScalar
  return Copy();
}

OP(ForgetsBroadcasting) {
  for (int64_t i = 0; i < n; ++i) y[i] = x[i] + In<float>(1)[i];  // ForgetsBroadcasting
  return 0;
}

OP(ReadsDoublesAsFloats) {
  if (ctx->Input(0)->GetDataType() == aicpu::DT_FLOAT) return Copy();
  if (ctx->Input(0)->GetDataType() != aicpu::DT_DOUBLE) return Refuse("bad dtype");
  return std::copy_n(x, n, Out<double>(0)), 0;
}

OP(CrashesInTest) {
  return *In<volatile uint32_t>(0);  // CrashesInTest
}
