// What program.c leaves out: refusals, allocations, and kernels of a user's.
#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <thread>

#include "aicpu/aicpu.h"
#include "aicpu/c_api.h"

namespace {
std::atomic<int64_t> allocations{0};
}

// Not inlined, or GCC would see memory from `new` go to free(), and warn.
[[gnu::noinline]] void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void* operator new(size_t bytes) { return operator new(bytes, std::nothrow); }
[[gnu::noinline]] void* operator new(size_t bytes, std::align_val_t alignment) {
  ++allocations;
  return std::aligned_alloc(static_cast<size_t>(alignment), bytes + -bytes % static_cast<size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }

namespace aicpu {
namespace {

constexpr DLDataType kFloat = {kDLFloat, 32, 1}, kInt64 = {kDLInt, 64, 1};

DLTensor TensorOf(void* data, DLDataType dtype, int ndim, int64_t* shape) {
  return {data, {kDLCPU, 0}, ndim, dtype, shape, nullptr, 0};
}

void Register(const std::string& op, const std::function<void(CpuKernelContext&)>& body) {
  struct Kernel : CpuKernel {
    uint32_t Compute(CpuKernelContext& ctx) override { return body(ctx), KERNEL_STATUS_OK; }
    std::function<void(CpuKernelContext&)> body;
  };
  auto kernel = std::make_shared<Kernel>();
  kernel->body = body;
  RegistCpuKernel(op, [kernel] { return std::shared_ptr<CpuKernel>(kernel); });
}

// A valid scatter, for a test to spoil.
struct Scatter {
  float data[4] = {1, 2, 3, 4}, updates[2] = {10, 20}, y[4] = {};
  int64_t indices[2] = {1, 1}, four = 4, two = 2;
  DLTensor input_array[4] = {TensorOf(data, kFloat, 1, &four), TensorOf(indices, kInt64, 1, &two),
                             TensorOf(updates, kFloat, 1, &two), TensorOf(&two, kInt64, 0, nullptr)};
  DLTensor output = TensorOf(y, kFloat, 1, &four);
  AicpuAttr attr_array[3] = {AicpuIntAttr("axis", 0), AicpuStringAttr("reduction", "add"),
                             AicpuBoolAttr("include_self", true)};
  AicpuHost host = {sizeof host, nullptr, 0, nullptr, nullptr, nullptr, 0};
  const char* op = ops::kScatterElements;
  DLTensor* inputs = input_array;
  AicpuAttr* attrs = attr_array;
  size_t input_count = 3, bytes = 0;
  AicpuSpec spec = {};

  uint32_t Run() const { return AicpuRunOp(op, inputs, input_count, &output, 1, attrs, 3, &host); }
  uint32_t Bound() { return AicpuScratchBound(op, inputs, input_count, &output, 1, attrs, 3, &host, &bytes); }
  uint32_t Infer() { return AicpuInferOp(op, inputs, input_count, attrs, 3, &spec, 1); }
};

void ExpectRefusal(uint32_t status, const std::string& cause) {
  EXPECT_EQ(status, AICPU_STATUS_PARAM_INVALID) << cause;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, AicpuLastError());
  ReportError("stale");
}

TEST(CApi, NamesTheCauseInEachFunction) {
  static const int64_t axes[] = {0, 1};
  const std::pair<const char*, void (*)(Scatter&)> cases[] = {
      {"the op's name is null", [](Scatter& s) { s.op = nullptr; }},
      {"ScatterElements: inputs is null, but its count is 3", [](Scatter& s) { s.inputs = nullptr; }},
      {"inputs has a count of 18446744073709551615", [](Scatter& s) { s.input_count = -1; }},
      {"attrs is null", [](Scatter& s) { s.attrs = nullptr; }},
      {"inputs[1] is on device type 2", [](Scatter& s) { s.inputs[1].device.device_type = kDLCUDA; }},
      {"inputs[2] has a dtype of 4 lanes", [](Scatter& s) { s.inputs[2].dtype.lanes = 4; }},
      {"inputs[0] has an unknown dtype: code 2 with 24 bits", [](Scatter& s) { s.inputs[0].dtype.bits = 24; }},
      {"inputs[0] has a null shape", [](Scatter& s) { s.inputs[0].shape = nullptr; }},
      {"inputs[0] has an ndim of -2", [](Scatter& s) { s.inputs[0].ndim = -2; }},
      {"inputs[0] has shape [-2], but a dim must be", [](Scatter& s) { s.four = -2; }},
      {"inputs[0] has a byte_offset of", [](Scatter& s) { s.inputs[0].byte_offset = -4; }},
      {"attrs[1] has a null name", [](Scatter& s) { s.attrs[1].name = nullptr; }},
      {"attrs[1] (reduction) has a null string", [](Scatter& s) { s.attrs[1].value.string = nullptr; }},
      {"attrs[0] (axis) has the unknown kind 0", [](Scatter& s) { s.attrs[0].kind = 0; }},
      {"(axis) has a list that is null", [](Scatter& s) { s.attrs[0] = AicpuListIntAttr("axis", nullptr, 1); }},
      {"(axis) has a null tensor", [](Scatter& s) { s.attrs[0] = AicpuTensorAttr("axis", nullptr); }},
      {"axis is a list of ints, but", [](Scatter& s) { s.attrs[0] = AicpuListIntAttr("axis", axes, 2); }},
      {"axis is a shape, but must be an int", [](Scatter& s) { s.attrs[0] = AicpuShapeAttr("axis", axes, 2); }},
      {"needs 3 inputs (data, indices, updates), but has 4", [](Scatter& s) { s.input_count = 4; }},
      {"colour", [](Scatter& s) { s.attrs[0].name = "colour"; }},
      {"axis is given twice", [](Scatter& s) { s.attrs[2] = s.attrs[0]; }},
  };
  for (const auto& [cause, spoil] : cases) {
    Scatter scatter;
    spoil(scatter);
    ExpectRefusal(scatter.Run(), cause);
    ExpectRefusal(scatter.Bound(), cause);
    ExpectRefusal(scatter.Infer(), cause);
  }
}

TEST(CApi, RefusesABadHostOrPlaceForResults) {
  Scatter s;
  ExpectRefusal(AicpuRunOp(s.op, s.inputs, 3, nullptr, 1, nullptr, 0, nullptr), "outputs is null");
  ExpectRefusal(AicpuScratchBound(s.op, s.inputs, 3, &s.output, 1, nullptr, 0, nullptr, nullptr), "bytes is null");
  ExpectRefusal(AicpuInferOp(s.op, s.inputs, 3, nullptr, 0, nullptr, 1), "outputs is null");
  ExpectRefusal(AicpuInferOp(s.op, s.inputs, 3, nullptr, 0, &s.spec, 0), "needs 1 output, but output_count is 0");
  ExpectRefusal(AicpuGetSchema(s.op, nullptr), "is null");
  s.host.threads = -1;
  ExpectRefusal(s.Run(), "threads is -1");
  s.host.struct_size = 0;
  ExpectRefusal(s.Run(), "struct_size is 0");
}

TEST(CApi, KeepsEachThreadsLastError) {
  Scatter scatter;
  scatter.op = "Nothing";
  EXPECT_EQ(scatter.Run(), AICPU_STATUS_INNER_ERROR);
  EXPECT_EQ(AicpuLastErrorKind(), AICPU_ERROR_UNKNOWN_OP);
  std::thread([] {
    EXPECT_STREQ(AicpuLastError(), "");
    EXPECT_EQ(AicpuLastErrorKind(), AICPU_ERROR_NONE);
  }).join();
  EXPECT_EQ(Scatter().Run(), AICPU_STATUS_OK);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "Nothing: unknown op", AicpuLastError());
}

TEST(CApi, ReadsPinnedAndManagedMemory) {
  Scatter s;
  s.inputs[0].device.device_type = kDLCUDAHost;
  s.inputs[1].device.device_type = kDLROCMHost;
  s.output.device.device_type = kDLCUDAManaged;
  EXPECT_EQ(s.Run(), AICPU_STATUS_OK) << AicpuLastError();
  EXPECT_EQ(s.y[1], 32);
}

TEST(CApi, RefusesAnInputOverTheLimit) {
  Scatter s;
  int64_t expanded = 0;
  s.two = int64_t{1} << 44;
  s.inputs[1].strides = s.inputs[2].strides = &expanded;
  ExpectRefusal(s.Run(), "above the limit of 2^40 elements");
}

TEST(CApi, TellsTheDimsThatAKernelSet) {
  Register("Shrinks", [](CpuKernelContext& ctx) {
    ctx.Output(0)->GetTensorShape()->SetDimSizes({static_cast<int64_t>(ctx.GetAttr("rows")->GetFloat()), 1});
  });
  Scatter s;
  const AicpuAttr rows = AicpuIntAttr("rows", 3);
  const auto run = [&](AicpuSpec* specs) {
    return AicpuRunOpWithSpecs("Shrinks", nullptr, 0, &s.output, 1, &rows, 1, nullptr, specs);
  };
  ASSERT_EQ(run(&s.spec), AICPU_STATUS_OK) << AicpuLastError();
  EXPECT_EQ(std::vector(s.spec.shape, s.spec.shape + s.spec.ndim), (std::vector<int64_t>{3, 1}));
  ExpectRefusal(run(nullptr), "written is null");
}

TEST(CApi, ASmallCallAllocatesNothing) {
  Scatter s;
  int64_t one = 1, permutation[] = {1, 0}, out[2], two_by_one[] = {2, 1}, new_shape;
  const auto ints = [&](int64_t* data, int64_t* length) { return TensorOf(data, kInt64, 1, length); };
  const DLTensor x = ints(permutation, &s.two), y = ints(out, &s.two), length = ints(&s.two, &one);
  const DLTensor repeat[] = {x, ints(&one, &one)}, ramp[] = {length, length, length};
  const DLTensor sparse[] = {TensorOf(permutation, kInt64, 2, two_by_one), length, length};
  const DLTensor reshaped[] = {TensorOf(out, kInt64, 2, two_by_one), ints(&new_shape, &one)};
  AicpuSpec specs[2];
  const auto call_all = [&] {
    return s.Run() | s.Bound() | s.Infer() | AicpuRunOp(ops::kInvertPermutation, &x, 1, &y, 1, nullptr, 0, nullptr) |
           AicpuRunOp(ops::kRepeatInterleave, repeat, 2, &y, 1, s.attrs, 1, nullptr) |
           AicpuRunOp(ops::kLinSpace, ramp, 3, &y, 1, nullptr, 0, nullptr) |
           AicpuRunOp(ops::kSparseReshape, sparse, 3, reshaped, 2, nullptr, 0, nullptr) |
           AicpuInferOp(ops::kSparseReshape, sparse, 3, nullptr, 0, specs, 2);
  };
  ASSERT_EQ(call_all(), AICPU_STATUS_OK) << AicpuLastError();  // a thread's first call sets up its state
  const int64_t before = allocations;
  EXPECT_EQ(call_all(), AICPU_STATUS_OK);
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(s.y[1], 32);

  s.indices[0] = 9;
  EXPECT_EQ(s.Run(), AICPU_STATUS_PARAM_INVALID);
  EXPECT_GT(allocations, before) << "the library's allocations are not counted";
}

TEST(CApi, InfersWithWhatIsUnknown) {
  Scatter s;
  s.four = -1;
  s.inputs[0].data = nullptr;
  s.inputs[0].byte_offset = 4;
  ASSERT_EQ(s.Infer(), AICPU_STATUS_OK) << AicpuLastError();
  EXPECT_TRUE(s.spec.ndim == 1 && s.spec.shape[0] == -1 && s.spec.dtype.code == kDLFloat && s.spec.dtype.lanes == 1);
  for (DLTensor& input : s.input_array) input.ndim = -1;
  ASSERT_EQ(s.Infer(), AICPU_STATUS_OK) << AicpuLastError();
  EXPECT_EQ(s.spec.ndim, -1);
  ExpectRefusal(s.Run(), "inputs[0] has an ndim of -1, but only AicpuInferOp");
}

TEST(CApi, NeedsAnOutputsRankToRunOrBound) {
  Scatter s;
  s.output.ndim = -1;
  ExpectRefusal(s.Run(), "outputs[0] has an ndim of -1");
  ExpectRefusal(s.Bound(), "outputs[0] has an ndim of -1");
  Register("Unsized", [](CpuKernelContext&) { ADD_FAILURE() << "the kernel cannot tell how much it may write"; });
  s.op = "Unsized";
  ExpectRefusal(s.Run(), "outputs[0] has an ndim of -1");
}

TEST(CApi, RefusesWhatASpecCannotHold) {
  static DataType dtype;
  static size_t rank;
  CpuKernelRegister::Instance().RegisterShapeRule("Odd", 1, [](CpuKernelContext& ctx) {
    ctx.Output(0)->SetDataType(dtype);
    ctx.Output(0)->GetTensorShape()->SetDimSizes(std::vector<int64_t>(rank, 1));
    return KERNEL_STATUS_OK;
  });
  AicpuSpec spec = {};
  const auto infer = [&] { return AicpuInferOp("Odd", nullptr, 0, nullptr, 0, &spec, 1); };
  dtype = DT_BOOL;
  rank = 32;
  EXPECT_EQ(infer(), AICPU_STATUS_OK);
  rank = 33;
  ExpectRefusal(infer(), "outputs[0] has rank 33");
  dtype = DT_QINT8;
  ExpectRefusal(infer(), "not one of DLPack's");
  EXPECT_TRUE(spec.ndim == 32 && spec.dtype.code == 6);
}

TEST(CApi, StartsNoThreadToInferOrForAHostOfOne) {
  const auto threads = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
  SetNumThreads(2);
  int64_t length = 1 << 21;
  std::vector<int64_t> ones(length, 1), y(length);
  const DLTensor x = TensorOf(ones.data(), kInt64, 1, &length), inputs[] = {x, x};
  const DLTensor output = TensorOf(y.data(), kInt64, 1, &length);
  Scatter s;
  s.host.threads = 1;
  const auto before = threads();
  EXPECT_EQ(AicpuInferOp(ops::kRepeatInterleave, inputs, 2, nullptr, 0, &s.spec, 1), AICPU_STATUS_OK);
  EXPECT_EQ(AicpuRunOp(ops::kRepeatInterleave, inputs, 2, &output, 1, nullptr, 0, &s.host), AICPU_STATUS_OK);
  EXPECT_LE(threads(), before);
  EXPECT_EQ(AicpuRunOp(ops::kRepeatInterleave, inputs, 2, &output, 1, nullptr, 0, nullptr), AICPU_STATUS_OK);
  EXPECT_GT(threads(), before);
}

TEST(CApi, GivesAUsersKernelEachKindOfAttribute) {
  using Ints = std::vector<int64_t>;
  int64_t ints[] = {2, 1};
  float reals[] = {0.5, 1.5};
  const bool bools[] = {true, false};
  const char* const strings[] = {"a", "b"};
  const AicpuInts rows[] = {{ints, 2}, {nullptr, 0}};
  DLTensor tensor = TensorOf(reals, kFloat, 2, ints);
  const AicpuAttr attrs[] = {AicpuIntAttr("a", 7),
                             AicpuBoolAttr("b", true),
                             AicpuFloatAttr("c", 2.5),
                             AicpuStringAttr("d", "text"),
                             AicpuTypeAttr("e", kInt64),
                             AicpuListIntAttr("f", ints, 2),
                             AicpuListFloatAttr("g", reals, 2),
                             AicpuListBoolAttr("h", bools, 2),
                             AicpuListStringAttr("i", strings, 2),
                             AicpuListTypeAttr("j", &kInt64, 1),
                             AicpuListListIntAttr("k", rows, 2),
                             AicpuShapeAttr("l", ints, 2),
                             AicpuTensorAttr("m", &tensor),
                             AicpuListShapeAttr("n", rows, 2),
                             AicpuListTensorAttr("o", &tensor, 1)};
  bool ran = false;
  Register("Kinds", [&](CpuKernelContext& ctx) {
    ran = true;
    EXPECT_TRUE(ctx.GetAttr("a")->GetInt() == 7 && ctx.GetAttr("b")->GetBool() && ctx.GetAttr("c")->GetFloat() == 2.5);
    EXPECT_TRUE(ctx.GetAttr("d")->GetString() == "text" && ctx.GetAttr("e")->GetDataType() == DT_INT64);
    EXPECT_TRUE(ctx.GetAttr("f")->GetListInt() == Ints({2, 1}) && ctx.GetAttr("g")->GetListFloat().at(1) == 1.5);
    EXPECT_TRUE(ctx.GetAttr("h")->GetListBool() == std::vector({true, false}));
    EXPECT_TRUE(ctx.GetAttr("i")->GetListString().at(1) == "b" &&
                ctx.GetAttr("j")->GetListDataType().at(0) == DT_INT64);
    EXPECT_TRUE(ctx.GetAttr("k")->GetListListInt() == std::vector<Ints>({{2, 1}, {}}));
    EXPECT_TRUE(ctx.GetAttr("l")->GetTensorShape()->GetDimSizes() == Ints({2, 1}));
    EXPECT_TRUE(ctx.GetAttr("m")->GetTensor()->GetData() == reals && ctx.GetAttr("m")->GetTensor()->GetDataSize() == 8);
    EXPECT_TRUE(ctx.GetAttr("n")->GetListTensorShape().at(0).GetDimSizes() == Ints({2, 1}));
    EXPECT_EQ(ctx.GetAttr("o")->GetListTensor().at(0).NumElements(), 2);
  });
  const auto run = [&] { return AicpuRunOp("Kinds", nullptr, 0, nullptr, 0, attrs, std::size(attrs), nullptr); };
  EXPECT_EQ(run(), AICPU_STATUS_OK) << AicpuLastError();
  EXPECT_TRUE(ran);
  tensor.strides = ints;
  ExpectRefusal(run(), "attrs[12] (m) has a tensor with strides");
}

}  // namespace
}  // namespace aicpu
