// kernel_util.h and eigen_tensor.h, in one file because Eigen is slow to compile.
#include "utils/kernel_util.h"

#include <fstream>
#include <thread>

#include "aicpu/errors.h"
#include "support.h"
#include "utils/eigen_tensor.h"

namespace aicpu::test {
namespace {

TEST(KernelUtil, KnowsEachDataTypesValueNameAndWidth) {
  // In the order of their values. A value that is no type has the name UNDEFINED.
  std::istringstream known(
      "FLOAT 4 FLOAT16 2 INT8 1 INT32 4 UINT8 1 UNDEFINED -1 INT16 2 UINT16 2 UINT32 4 INT64 8 "
      "UINT64 8 DOUBLE 8 BOOL 1 STRING -1 DUAL_SUB_INT8 1 DUAL_SUB_UINT8 1 COMPLEX64 8 COMPLEX128 16 QINT8 1 QINT16 2 "
      "QINT32 4 QUINT8 1 QUINT16 2 RESOURCE -1 STRING_REF -1 DUAL 5 UNDEFINED -1 BFLOAT16 2 UNDEFINED -1 INT4 1 "
      "UINT1 1 INT2 1 UINT2 1 COMPLEX32 4 HIFLOAT8 1 FLOAT8_E5M2 1 FLOAT8_E4M3FN 1 FLOAT8_E8M0 1 FLOAT6_E3M2 -1 "
      "FLOAT6_E2M3 -1 FLOAT4_E2M1 1 FLOAT4_E1M2 1");
  static_assert(DT_UNDEFINED == 28 && DT_MAX == 42);
  for (int value = -1; value < 100; ++value) {
    std::string name = "UNDEFINED";
    int width = -1;
    if (value >= 0 && value < DT_MAX) known >> name >> width;
    EXPECT_EQ(DTypeStr(static_cast<DataType>(value)), "DT_" + name);
    EXPECT_EQ(GetSizeByDataType(static_cast<DataType>(value)), width) << name;
    EXPECT_EQ(DType("DT_" + name), name == "UNDEFINED" ? DT_UNDEFINED : value);
  }
  for (const char* name : {"", "FLOAT", "DT_BF16", "DT_VARIANT", "DT_MAX"}) EXPECT_EQ(DType(name), DT_UNDEFINED);
}

TEST(KernelUtil, KnowsEachFormatsValueAndName) {
  // In the order of their values.
  std::istringstream known(
      "NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0 "
      "FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN "
      "FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK "
      "HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT "
      "HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ "
      "NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G "
      "RESERVED ALL NULL ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0 "
      "FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32");
  static_assert(FORMAT_END == 52 && FORMAT_MAX == 255);
  for (int value = -1; value < 256; ++value) {
    std::string name = "UNDEFINED";
    if (value >= 0 && value < FORMAT_END) known >> name;
    EXPECT_EQ(FormatToSerialString(static_cast<Format>(value)), name);
  }
  EXPECT_EQ(GetPrimaryFormat(0x03001200 | FORMAT_FRACTAL_Z), FORMAT_FRACTAL_Z);
  EXPECT_EQ(GetSubFormat(0x03ab1204), 0xab12);
  EXPECT_TRUE(HasSubFormat(0x104));
  EXPECT_FALSE(HasSubFormat(0x03000004));
  EXPECT_EQ(FormatToSerialString(static_cast<Format>(0x03000c04)), "FRACTAL_Z:12");
  EXPECT_EQ(FormatToSerialString(static_cast<Format>(0x03000004)), "FRACTAL_Z");
}

// The message of a refusal, or "" for success.
std::string Refusal(uint32_t status) {
  if (status == KERNEL_STATUS_OK) return "";
  EXPECT_EQ(status, KERNEL_STATUS_PARAM_INVALID);
  return LastErrorMessage();
}

TEST(NormalCheck, WantsCountsDataAndAttributes) {
  float data = 0;
  Node node;
  node.build.Input({"odd", DT_STRING, {-7}, &data}).Input({"empty", DT_FLOAT, {2, 0}, nullptr});
  node.build.Input({"null", DT_FLOAT, {}, nullptr}).Output({"y", DT_FLOAT, {1}, &data}).Attr("a", 1);
  CpuKernelContext& ctx = node.Context();
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, 1)), "");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 3, 1)), "Op: input 2 has the shape [], but its data is null");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 4, 1)), "Op: needs 4 inputs, but has 3");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, 0)), "Op: needs 0 outputs, but has 1");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, 2)), "Op: needs 2 outputs, but has 1");
  EXPECT_EQ(Refusal(NormalCheck(ctx, kDynamicInput, 1)), "");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, 1, {"a"})), "");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, 1, {"a", "b"})), "Op: attribute b is missing");
  ctx.Output(0)->SetData(nullptr);
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, 1, {"a"})), "Op: output 0 has the shape [1], but its data is null");
  EXPECT_EQ(Refusal(NormalCheck(ctx, 2, kDynamicOutput)), "");
}

TEST(NormalCheck, NamesTheCauseBeforeTheKernelDoes) {
  const uint32_t status = RunAsKernel([](CpuKernelContext& ctx) {
    KERNEL_HANDLE_ERROR(NormalCheck(ctx, 1, 1), "the check failed")
    return KERNEL_STATUS_OK;
  });
  EXPECT_EQ(Refusal(status), "RunAsKernel: needs 1 input, but has 0");
}

TEST(NormalMathCheck, WantsTwoInputsOfOneDtypeAndOneOutput) {
  Node node;
  node.build.Input({"x", DT_FLOAT, {1}, nullptr}).Input({"y", DT_INT8, {2}, nullptr});
  EXPECT_EQ(Refusal(NormalMathCheck(node.Context())), "Op: needs 2 inputs and 1 output, but has 2 and 0");
  node.build.Output({"z", DT_BOOL, {3}, nullptr});
  EXPECT_EQ(Refusal(NormalMathCheck(node.Context())),
            "Op: the inputs must have one dtype, but have DT_FLOAT and DT_INT8");
  node.def->MutableInputs(1)->SetDataType(DT_FLOAT);
  EXPECT_EQ(Refusal(NormalMathCheck(node.Context())), "");
  node.def->AddInputs();
  EXPECT_EQ(Refusal(NormalMathCheck(node.Context())), "Op: needs 2 inputs and 1 output, but has 3 and 1");
}

TEST(KernelUtil, ClassifiesShapes) {
  const auto tensor = TensorOf({3, 0});
  EXPECT_TRUE(IsEmptyTensor(tensor.get()));
  tensor->SetData(tensor.get());
  EXPECT_FALSE(IsEmptyTensor(tensor.get()));
  EXPECT_FALSE(IsEmptyTensor(TensorOf({3}).get()));
  EXPECT_FALSE(IsEmptyTensor(nullptr));
  for (size_t rank = 0; rank < 4; ++rank) {
    const Dims dims(rank, 1);
    EXPECT_EQ(std::tuple(IsScalar(dims), IsVector(dims), IsMatrix(dims), IsVectorOrHigher(dims)),
              std::tuple(rank == 0, rank == 1, rank == 2, rank >= 1));
    EXPECT_EQ(IsSquareMatrix(dims), rank == 2);
  }
  EXPECT_FALSE(IsSquareMatrix({2, 3}));
}

TEST(KernelUtil, ComparesFloatsApproximately) {
  EXPECT_TRUE(IsValueEqual(1e6F, 1e6F + 9));
  EXPECT_FALSE(IsValueEqual(1e6F, 1e6F + 11));
  EXPECT_TRUE(IsValueEqual(-1e10, -1e10 - 9));
  EXPECT_FALSE(IsValueEqual(-1e10, -1e10 - 11));
  EXPECT_TRUE(IsValueEqual(Eigen::half(2000), Eigen::half(2001)));
  EXPECT_FALSE(IsValueEqual(Eigen::half(2000), Eigen::half(2003)));
  EXPECT_TRUE(IsValueEqual<float>(0, 0));
  EXPECT_FALSE(IsValueEqual<float>(0, FLT_MIN));
  EXPECT_FALSE(IsValueEqual(HUGE_VAL, HUGE_VAL));
  EXPECT_TRUE(IsValueEqual(HUGE_VAL, 1.0));
  EXPECT_FALSE(IsValueEqual(NAN, NAN));

  EXPECT_FALSE(IsValueEqual(INT64_MAX, INT64_MAX - 1));
  EXPECT_TRUE(IsValueEqual(Eigen::bfloat16(HUGE_VALF), Eigen::bfloat16(HUGE_VALF)));
  EXPECT_FALSE(IsValueEqual<std::complex<float>>(1e6F, 1e6F + 1));
}

TEST(KernelUtil, MakesText) {
  EXPECT_EQ(VectorToString(Dims{1, -2, 3}), "1, -2, 3");
  EXPECT_EQ(VectorToString(std::vector<std::string>{"a"}), "a");
  EXPECT_EQ(VectorToString(Dims{}), "");
  EXPECT_EQ(ConcatString("a", 1, std::string("b"), 2.5, DT_INT32), "a1b2.53");
  EXPECT_EQ(FmtToStr(7), "[7]");
  lib_impl::Logger{lib_impl::Severity::kError, ""}("%.1f %d", Eigen::half(1.5F), Eigen::bfloat16(2.5F));
  EXPECT_EQ(LastErrorMessage(), "1.5 2.5");
}

TEST(KernelUtil, DoesArithmetic) {
  EXPECT_EQ(CeilMultiple(8, 4), 2);
  EXPECT_EQ(CeilMultiple(9, 4), 3);
  EXPECT_EQ(CeilMultiple(INT64_MAX, 2), int64_t{1} << 62);
  EXPECT_EQ(CeilMultiple(9, 0), 9);

  int64_t product = 0;
  EXPECT_TRUE(MulWithoutOverflow(6, 7, product));
  EXPECT_EQ(product, 42);
  EXPECT_TRUE(MulWithoutOverflow(INT64_MAX, 2, product));
  EXPECT_EQ(product, -2);
  EXPECT_FALSE(MulWithoutOverflow(INT64_MAX, 3, product));
  EXPECT_FALSE(MulWithoutOverflow(-1, 0, product));
  EXPECT_FALSE(MulWithoutOverflow(-1, -1, product));

  EXPECT_TRUE(CheckInt64MulOverflow(INT64_MAX, -1));
  EXPECT_FALSE(CheckInt64MulOverflow(INT64_MIN, -1));
  EXPECT_FALSE(CheckInt64MulOverflow(INT64_MAX, 2));
  EXPECT_TRUE(CheckFloatAddOverflow(FLT_MAX, -FLT_MAX));
  EXPECT_FALSE(CheckFloatAddOverflow(-FLT_MAX, -FLT_MAX));
}

TEST(KernelUtil, SeesOverflowInEachType) {
  int64_t sum = 0;
  EXPECT_TRUE(AddWithoutOverflow(-5, 2, sum));
  EXPECT_EQ(sum, -3);
  EXPECT_FALSE(AddWithoutOverflow(INT64_MAX, 1, sum));
  EXPECT_EQ(sum, INT64_MIN);
  EXPECT_TRUE(CheckInt32MulOverflow(-65536, 32768));
  EXPECT_FALSE(CheckInt32MulOverflow(65536, 32768));
  EXPECT_TRUE(CheckUint32MulOverflow(65536, 65535));
  EXPECT_FALSE(CheckUint32MulOverflow(65536, 65536));
  EXPECT_TRUE(CheckUint64MulOverflow(UINT64_MAX, 1));
  EXPECT_FALSE(CheckUint64MulOverflow(UINT64_MAX, 2));
  EXPECT_EQ(std::tuple(AlignedTo(0, 8), AlignedTo(8, 8), AlignedTo(9, 8)), std::tuple(0U, 8U, 16U));
}

TEST(KernelUtil, FindsNans) {
  EXPECT_TRUE(IsNanVal(NAN) && IsNanVal<double>(NAN) && IsNanVal(Eigen::half(NAN)) && IsNanVal(Eigen::bfloat16(NAN)));
  EXPECT_TRUE(IsNanVal(std::complex<float>(0, NAN)) && IsNanVal(std::complex<double>(NAN, 0)));
  EXPECT_FALSE(IsNanVal(-1) || IsNanVal(HUGE_VAL) || IsNanVal(Eigen::half(1)) || IsNanVal(std::complex<float>(1, 2)));
}

TEST(KernelUtil, SizesFiles) {
  const std::string path = testing::TempDir() + "aicpu size " + std::to_string(getpid());
  std::ofstream(path) << "12345";
  EXPECT_EQ(CalFileSize(path), 5U);
  std::remove(path.c_str());
  EXPECT_EQ(CalFileSize(path), 0U);
}

TEST(KernelUtil, HandlesPointers) {
  alignas(32) char bytes[32] = {};
  EXPECT_TRUE(AddrAlignedCheck(bytes + 16));
  EXPECT_FALSE(AddrAlignedCheck(bytes + 8));
  EXPECT_TRUE(AddrAlignedCheck(bytes + 8, 8));
  EXPECT_FALSE(AddrAlignedCheck(bytes, 0));
  const int* cast = PtrToPtr<char, int>(bytes);
  EXPECT_EQ(static_cast<const void*>(cast), bytes);
}

TEST(KernelUtil, CopiesAndFills) {
  std::string text = "abcdef";
  EXPECT_FALSE(BiggerMemCpy(nullptr, 6, "x", 0));
  EXPECT_FALSE(BiggerMemCpy(text.data(), 6, nullptr, 0));
  EXPECT_FALSE(BiggerMemCpy(text.data(), 1, "xy", 2));
  EXPECT_FALSE(BiggerMemSet(nullptr, 6, 'x', 0));
  EXPECT_FALSE(BiggerMemSet(text.data(), 1, 'x', 2));
  EXPECT_TRUE(BiggerMemCpy(text.data(), 0, "x", 0));
  EXPECT_TRUE(BiggerMemSet(text.data(), 0, 'x', 0));
  EXPECT_TRUE(BiggerMemCpy(text.data(), 6, text.data(), 6));
  EXPECT_EQ(text, "abcdef");
  // A capacity that memcpy_s and memset_s would refuse.
  EXPECT_TRUE(BiggerMemCpy(text.data(), size_t{1} << 32, "xyz", 3));
  EXPECT_TRUE(BiggerMemSet(text.data(), size_t{1} << 32, '-', 2));
  EXPECT_EQ(text, "--zdef");
  EXPECT_FALSE(BiggerMemCpy(text.data(), 4, text.data() + 1, 2));
  EXPECT_EQ(text, std::string(4, '\0') + "ef");
}

TEST(KernelUtil, CapsTheCompilersCores) {
  const int64_t processors = std::thread::hardware_concurrency();
  const std::pair<const char*, int64_t> cases[] = {{"1", 1},
                                                   {"2", std::min<int64_t>(2, processors)},
                                                   {"99999999999999999999", processors},
                                                   {"0", 1},
                                                   {"-2", 1},
                                                   {"2x", 1},
                                                   {"", 1}};
  for (const auto& [text, cores] : cases) {
    setenv("MAX_COMPILE_CORE_NUMBER", text, 1);
    EXPECT_EQ(GetMaxCompilerCoreNum(), cores) << text;
  }
  unsetenv("MAX_COMPILE_CORE_NUMBER");
  EXPECT_EQ(GetMaxCompilerCoreNum(), 1);
}

template <typename T, int Rank, typename Index = Eigen::DenseIndex, int Alignment = Eigen::Aligned>
using Map = Eigen::TensorMap<Eigen::Tensor<T, Rank, Eigen::RowMajor, Index>, Alignment>;
template <typename T, int Rank>
using Loose = Map<T, Rank, Eigen::DenseIndex, Eigen::Unaligned>;
template <typename T, int Alignment>
using ScalarMap = Eigen::TensorMap<Eigen::TensorFixedSize<T, Eigen::Sizes<>, Eigen::RowMajor>, Alignment>;
using Views = TTypes<float, 3>;
static_assert(std::is_same_v<std::tuple<Views::ConstVec, Views::ConstMatrix, Views::Tensor32Bit>,
                             std::tuple<Map<const float, 1>, Map<const float, 2>, Map<float, 3, int>>>);
static_assert(
    std::is_same_v<std::tuple<Views::Scalar, Views::ConstScalar, Views::UnalignedScalar, Views::UnalignedConstScalar>,
                   std::tuple<ScalarMap<float, Eigen::Aligned>, ScalarMap<const float, Eigen::Aligned>,
                              ScalarMap<float, Eigen::Unaligned>, ScalarMap<const float, Eigen::Unaligned>>>);
static_assert(std::is_same_v<
              std::tuple<Views::UnalignedTensor, Views::UnalignedFlat, Views::UnalignedVec, Views::UnalignedMatrix>,
              std::tuple<Loose<float, 3>, Loose<float, 1>, Loose<float, 1>, Loose<float, 2>>>);
static_assert(std::is_same_v<
              std::tuple<Views::UnalignedConstTensor, Views::UnalignedConstFlat, Views::UnalignedConstVec,
                         Views::UnalignedConstMatrix>,
              std::tuple<Loose<const float, 3>, Loose<const float, 1>, Loose<const float, 1>, Loose<const float, 2>>>);
static_assert(std::is_same_v<TTypes<float>::Tensor, Map<float, 1>>);
static_assert(std::is_same_v<TTypes<float, 3, int>::ConstTensor, Map<const float, 3, int>>);
static_assert(std::is_same_v<TTypes<float, 3>::Flat, Map<float, 1>>);
static_assert(std::is_same_v<TTypes<float, 3>::ConstFlat, Map<const float, 1>>);
static_assert(std::is_same_v<TTypes<float, 3>::Vec, Map<float, 1>>);
static_assert(std::is_same_v<TTypes<float, 3>::Matrix, Map<float, 2>>);

TEST(EigenTensor, ViewsTheDataInRowMajorOrder) {
  alignas(64) float data[] = {0, 1, 2, 3, 4, 5};
  const auto tensor = TensorOf({2, 3});
  const EigenTensor view(tensor.get(), data);
  EXPECT_EQ(view.AsEigenDSizes<2>()[1], 3);
  const Eigen::DSizes<int, 3> sizes = view.AsEigenDSizesWithPadding<3, int>();
  EXPECT_EQ((Dims{sizes[0], sizes[1], sizes[2]}), (Dims{2, 3, 1}));
  EXPECT_EQ(view.GetTensor(), tensor.get());
  EXPECT_EQ(view.matrix<float>()(1, 0), 3);
  EXPECT_EQ(view.flat<float>().size(), 6);
  EXPECT_EQ(view.vec<float>().size(), 2);
  EXPECT_EQ((view.tensor<float, 0>()()), 0);
  const auto padded = view.tensor<float, size_t{4}>();
  EXPECT_EQ(Dims(padded.dimensions().begin(), padded.dimensions().end()), (Dims{2, 3, 1, 1}));
  view.flat<float>() = view.flat<const float>() * 2.0F;
  EXPECT_EQ(data[5], 10);
  EXPECT_EQ(EigenTensor(TensorOf({}).get(), data).matrix<float>().size(), 1);
}

}  // namespace
}  // namespace aicpu::test
