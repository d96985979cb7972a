// Includes one header, as tests written for CANN do, and uses all that it must make visible.
// NOLINTBEGIN
#ifdef HEADER
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#ifdef USE_SHAPE
#define VISIBILITY
#endif
#define private public
#define protected public
#include HEADER
#undef private
#undef protected
#endif

// A kernel's own names. Each would be ambiguous below if the header declared it too.
namespace aicpu {}
using namespace aicpu;
extern int internal, detail, ops, kInputNum, kOutputNum, kAxis, kLinSpace, InvertPermutation, LinSpaceCpuKernel, Dims,
    Shape, Attribute, InputTensor, OutputTensor, TensorSpec, RunOp, InferOp, LogLevel, WriteLog, ReportError,
    LastErrorMessage, SetNumThreads, GetNumThreads, Logger, Severity, IsClose;
int OwnNames() {
  return internal + detail + ops + kInputNum + kOutputNum + kAxis + kLinSpace + InvertPermutation + LinSpaceCpuKernel +
         Dims + Shape + Attribute + InputTensor + OutputTensor + TensorSpec + RunOp + InferOp + LogLevel + WriteLog +
         ReportError + LastErrorMessage + SetNumThreads + GetNumThreads + Logger + Severity + IsClose;
}

// Kernels open this one too, so no name of ours may be one of its own.
namespace std {}
using namespace std;

#ifdef USE_TYPES
map<DataType, int> widths = {{DT_FLOAT, GetSizeByDataType(DT_FLOAT)}};
Format layout = FORMAT_ND;
DeviceType device = HOST;
class AICPU_VISIBILITY Visible {};
#define TEXT_OF(...) #__VA_ARGS__
#define SIZE_OF_TEXT(...) sizeof(TEXT_OF(__VA_ARGS__))
#ifdef VISIBILITY
static_assert(SIZE_OF_TEXT(AICPU_VISIBILITY) == SIZE_OF_TEXT(AICPU_API));
#else
static_assert(SIZE_OF_TEXT(AICPU_VISIBILITY) == sizeof(""));
#endif
#endif

#ifdef USE_SHAPE
vector<int64_t> DimsOf(const shared_ptr<TensorShape>& shape) { return shape->GetDimSizes(); }
#endif

#ifdef USE_TENSOR
void* DataOf(const Tensor& tensor) { return tensor.GetData(); }
#endif

#ifdef USE_ATTR
string TextOf(const AttrValue& attr) { return attr.GetString(); }
#endif

#ifdef USE_CONTEXT
unordered_map<string, Tensor*> InputsOf(const CpuKernelContext& ctx) { return {{ctx.GetOpType(), ctx.Input(0)}}; }
shared_ptr<Device> CpuKernelContext::*device_member = &CpuKernelContext::device_;
#endif

#ifdef USE_NODE
bool AddTo(NodeDef& node, const AttrValue* attr) { return node.AddAttrs("name", attr); }
#endif

#ifdef USE_KERNEL
struct Kernel : CpuKernel {
  uint32_t Compute(CpuKernelContext&) override { return 0; }
};
const char* kName = "Name";
REGISTER_CPU_KERNEL(kName, Kernel);
KERNEL_CREATOR_FUN creator = [] { return MakeShared<Kernel>(); };
bool registered = RegistCpuKernel(kName, creator) && RegistCpuKernelV2(kName, creator);

// Every kernel includes this header, and relies on these without including them.
struct Implied {
  function<void(complex<float>)> callback;
  ostringstream text;
  float least = min(numeric_limits<float>::max(), FLT_MAX) * std::sqrt(2.0F);
  bool found = binary_search(kName, kName + 1, 'N');
};
#endif

#ifdef USE_REGISTER
uint32_t Run(CpuKernelContext& ctx) { return CpuKernelRegister::Instance().RunCpuKernel(ctx); }
#endif

#ifdef USE_KERNEL_UTILS
auto parallel_for = CpuKernelUtils::ParallelFor;
shared_ptr<NodeDef> created = CpuKernelUtils::CpuKernelUtils::CreateNodeDef();
#endif

#ifdef USE_BUILDER
void Build(NodeDef* node) { NodeDefBuilder(node, "name", "Op").Input({"x", DT_FLOAT, {}, nullptr}).Attr("a", nullptr); }
#endif

#ifdef USE_STATUS
KernelStatus statuses[] = {KERNEL_STATUS_OK, KERNEL_STATUS_PARAM_INVALID, KERNEL_STATUS_INNER_ERROR};
#endif

#ifdef USE_LOG
void LogAll(bool fine) {
  KERNEL_LOG_DEBUG("debug");
  KERNEL_LOG_INFO("info %d", getpid());
  KERNEL_LOG_WARN("warn");
  KERNEL_LOG_EVENT("event");
  KERNEL_LOG_ERROR("error");
  KERNEL_CHECK_FALSE_VOID(fine, "void");
}
uint32_t CheckAll(const int* pointer, uint32_t status) {
  KERNEL_CHECK_NULLPTR(pointer, status, "null")
  KERNEL_CHECK_FALSE(*pointer > 0, status, "false")
  KERNEL_HANDLE_ERROR(status, "failed")
  KERNEL_CHECK_ERROR(status);
  return 0;
}
#endif

#ifdef USE_ASYNC
AsyncCpuKernel::DoneCallback done = [](uint32_t) {};
#endif

#ifdef USE_CUSTOM
// As CANN's template for a new op does.
const uint32_t kFirstInputIndex = 0;
void LogInput(CpuKernelContext& ctx) { CUST_KERNEL_LOG_ERROR(ctx, "%u", kFirstInputIndex); }
#endif

#ifdef USE_DRIVER
extern "C" drvError_t halSdmaCopy(DVdeviceptr, size_t, DVdeviceptr, size_t) { return DRV_ERROR_NOT_SUPPORT; }
#endif

#ifdef USE_EIGEN
Eigen::Tensor<Eigen::half, 2> halves;
Eigen::bfloat16 brain_half;
#endif

#ifdef USE_EIGEN_TENSOR
TTypes<float>::Flat FlatOf(Tensor* tensor) { return EigenTensor(tensor, tensor->GetData()).flat<float>(); }
#endif

#ifdef USE_KERNEL_UTIL
// One name from each of its parts. kernel_util_test.cc, which has this header, uses the rest.
string Describe(CpuKernelContext& ctx, void* data) {
  stringstream text;
  text << NormalCheck(ctx, 1, 1) << kResvCpuNum << IsValueEqual(1.0, std::sqrt(1.0)) << GetMaxCompilerCoreNum()
       << BiggerMemSet(data, INT_MAX, 0, 1) << DTypeStr(DT_FLOAT);
  return text.str();
}
#endif

#ifdef USE_BCAST
BcastShapeType shape_type = BcastShapeType::DIFF_SHAPE;
uint32_t Generate(const BCalcInfo& info) { return Bcast().GenerateBcastInfo(info); }
#endif

#ifdef USE_SECUREC
extern "C" errno_t memcpy_s(void*, size_t, const void*, size_t);  // C linkage, or this would conflict
bool Copy(char* dst, const char* src) {
  return memcpy_s(dst, SECUREC_MEM_MAX_LEN, src, strlen(src)) == EOK && memset_s(dst, 1, 0, 1) != ERANGE &&
         puts(getenv(src)) != errno;
}
#endif
// NOLINTEND
