// How one update changes one cell, for every dtype and reduction. A reducer has the types of its cells and updates,
// the identity from which a cell starts if it forgets its old value, and Apply(cell, update).
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "base/dtypes.h"

namespace aicpu::lib_impl::scatter {

enum class Reduction { kNone, kAdd, kMul, kMin, kMax, kMean };

template <typename T>
struct Complex {
  T real;
  T imag;
};

// An overwrite needs to know only the width. Its cells are unaligned, as a complex number is aligned to half its width.
template <int kWidth>
struct Assign {
  struct [[gnu::may_alias]] Cell {
    char bytes[kWidth];
  };
  using Update = Cell;
  static constexpr Cell kIdentity = {};
  static Cell Apply(Cell /*cell*/, Cell update) { return update; }
};

// Add and Multiply take integers as unsigned, so that they wrap.
template <typename T>
struct Add {
  using Cell = T;
  using Update = Cell;
  static constexpr T kIdentity = 0;
  static T Apply(T cell, T update) { return static_cast<T>(cell + update); }
};

// A sum that is kept in a wider type than its terms.
template <typename Sum, typename T>
struct WideAdd {
  using Cell = Sum;
  using Update = T;
  static constexpr Sum kIdentity = 0;
  static Sum Apply(Sum cell, T update) { return cell + update; }
};

template <typename T>
struct Add<Complex<T>> {
  using Cell = Complex<T>;
  using Update = Cell;
  static constexpr Cell kIdentity = {0, 0};
  static Cell Apply(Cell a, Cell b) { return {a.real + b.real, a.imag + b.imag}; }
};

template <typename T>
struct Multiply {
  using Cell = T;
  using Update = Cell;
  static constexpr T kIdentity = 1;
  // 1U keeps uint16_t from being promoted to int, which could overflow.
  static T Apply(T cell, T update) { return static_cast<T>(std::common_type_t<T, decltype(1U)>{cell} * update); }
};

// Hides where a value came from, or GCC's vectorizer fuses a complex product in spite of -ffp-contract=off.
template <typename T>
T Rounded(T value) {
#if defined(__x86_64__)
  asm("" : "+x"(value));
#else
  asm("" : "+r"(value));
#endif
  return value;
}

template <typename T>
struct Multiply<Complex<T>> {
  using Cell = Complex<T>;
  using Update = Cell;
  static constexpr Cell kIdentity = {1, 0};
  static Cell Apply(Cell a, Cell b) {
    return {Rounded(a.real * b.real) - Rounded(a.imag * b.imag), Rounded(a.real * b.imag) + Rounded(a.imag * b.real)};
  }
};

// The minimum or maximum. The cell stays on a tie, and a NaN on either side wins.
template <typename T, bool kMax>
struct Extreme {
  using Cell = T;
  using Update = Cell;
  using Limits = std::numeric_limits<T>;
  static constexpr T kIdentity = !Limits::has_infinity
                                     ? (kMax ? Limits::min() : Limits::max())
                                     : static_cast<T>(kMax ? -Limits::infinity() : Limits::infinity());
  static T Apply(T cell, T update) {
    const T winner = (kMax ? update > cell : update < cell) ? update : cell;
    if constexpr (std::is_floating_point_v<T>) return __builtin_expect(__builtin_isnan(update), 0) ? update : winner;
    return winner;
  }
};

// The minimum or maximum on the bits of a 16-bit float, whose infinity is kInfinity. Of two NaNs, either may win. It
// works in the top bits of a Word: scalar code is slow on 16 bits, but a vector holds twice as many.
template <int kInfinity, bool kMax, typename Word = uint32_t>
struct HalfExtreme {
  using Cell = uint16_t;
  using Update = Cell;
  static constexpr Cell kIdentity = kInfinity | (kMax ? 0x8000 : 0);
  // Grows towards the winner, with both zeros equal. The offset makes the losing side's NaNs wrap round to the top.
  static Word Rank(Cell half) {
    using Signed = std::make_signed_t<Word>;
    constexpr int kShift = 8 * sizeof(Word) - 16;
    const auto bits = static_cast<Word>(Word{half} << kShift);
    const auto sign = static_cast<Word>(static_cast<Signed>(bits) >> (kShift + 15));
    const auto number = static_cast<Word>(((bits & std::numeric_limits<Signed>::max()) ^ sign) - sign);
    return static_cast<Word>((Word{kInfinity} << kShift) + (kMax ? number : -number));
  }
  static Cell Apply(Cell cell, Cell update) { return Rank(update) > Rank(cell) ? update : cell; }
};

template <bool kOr>
struct Logical {
  using Cell = uint8_t;
  using Update = Cell;
  static constexpr Cell kIdentity = kOr ? 0 : 1;
  static Cell Apply(Cell cell, Cell update) {
    const Cell a = cell != 0 ? 1 : 0;
    const Cell b = update != 0 ? 1 : 0;
    return kOr ? a | b : a & b;
  }
};

// clang-format off
template <typename Visitor>
auto VisitAssign(int64_t width, const Visitor& visit) {
  switch (width) {
    case 1:  return visit(Assign<1>());
    case 2:  return visit(Assign<2>());
    case 4:  return visit(Assign<4>());
    case 8:  return visit(Assign<8>());
    default: return visit(Assign<16>());
  }
}

template <template <typename> class Operation, typename Visitor>
auto VisitArithmetic(DataType dtype, const Visitor& visit) {
  switch (dtype) {
    case DT_INT8:  case DT_UINT8:  return visit(Operation<uint8_t>());
    case DT_INT16: case DT_UINT16: return visit(Operation<uint16_t>());
    case DT_INT32: case DT_UINT32: return visit(Operation<uint32_t>());
    case DT_INT64: case DT_UINT64: return visit(Operation<uint64_t>());
    case DT_DOUBLE:                return visit(Operation<double>());
    case DT_COMPLEX64:             return visit(Operation<Complex<float>>());
    case DT_COMPLEX128:            return visit(Operation<Complex<double>>());
    default:                       return visit(Operation<float>());
  }
}

// For the integers, float32 and float64.
template <typename Visitor>
auto VisitNumber(DataType dtype, const Visitor& visit) {
  switch (dtype) {
    case DT_INT8:   return visit(int8_t{});
    case DT_INT16:  return visit(int16_t{});
    case DT_INT32:  return visit(int32_t{});
    case DT_INT64:  return visit(int64_t{});
    case DT_UINT8:  return visit(uint8_t{});
    case DT_UINT16: return visit(uint16_t{});
    case DT_UINT32: return visit(uint32_t{});
    case DT_UINT64: return visit(uint64_t{});
    case DT_DOUBLE: return visit(double{});
    default:        return visit(float{});
  }
}

template <bool kMax, typename Visitor>
auto VisitExtreme(DataType dtype, const Visitor& visit) {
  if (dtype == DT_FLOAT16) return visit(HalfExtreme<0x7C00, kMax>());
  if (dtype == DT_BFLOAT16) return visit(HalfExtreme<0x7F80, kMax>());
  return VisitNumber(dtype, [&](auto number) { return visit(Extreme<decltype(number), kMax>()); });
}

// For the reductions whose cells are the elements of y themselves. See accumulator.h for the others.
template <typename Visitor>
auto VisitReducer(DataType dtype, Reduction reduction, const Visitor& visit) {
  const bool logical = dtype == DT_BOOL;
  switch (reduction) {
    case Reduction::kAdd: return logical ? visit(Logical<true>())  : VisitArithmetic<Add>(dtype, visit);
    case Reduction::kMul: return logical ? visit(Logical<false>()) : VisitArithmetic<Multiply>(dtype, visit);
    case Reduction::kMin: return logical ? visit(Logical<false>()) : VisitExtreme<false>(dtype, visit);
    case Reduction::kMax: return logical ? visit(Logical<true>())  : VisitExtreme<true>(dtype, visit);
    default:              return VisitAssign(InfoOf(dtype).width, visit);
  }
}
// clang-format on

}  // namespace aicpu::lib_impl::scatter
