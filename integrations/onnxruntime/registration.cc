// Puts our kernel in the place of the runtime's, and leaves ONNX's schema in force.
//
// The runtime makes a schema from the first custom op of a name, and in the domain "" that would hide ONNX's, with its
// type checks, its defaults and its inference of symbolic dims. So the first op here begins at an opset that no model
// has, and only the second one serves. That one declares no inputs or outputs, and so matches nodes of every type.
#include <onnxruntime_cxx_api.h>

#include "scatter_elements.h"

namespace aicpu::onnxruntime {
namespace {

// No exception may reach the runtime.
template <typename Body>
OrtStatus* AsStatus(const Body& body) noexcept {
  try {
    body();
    return nullptr;
  } catch (const Ort::Exception& exception) {
    return Ort::GetApi().CreateStatus(exception.GetOrtErrorCode(), exception.what());
  } catch (const std::exception& exception) {
    return Ort::GetApi().CreateStatus(ORT_FAIL, exception.what());
  }
}

// It serves the revisions of ScatterElements that came with these opsets and those between.
template <int kFirstOpset, int kLastOpset>
OrtCustomOp MakeOp() {
  OrtCustomOp op = {};
  op.version = ORT_API_VERSION;
  op.GetName = [](const OrtCustomOp*) { return "ScatterElements"; };
  op.GetExecutionProviderType = [](const OrtCustomOp*) { return "CPUExecutionProvider"; };
  op.GetStartVersion = [](const OrtCustomOp*) { return kFirstOpset; };
  op.GetEndVersion = [](const OrtCustomOp*) { return kLastOpset; };
  op.GetInputTypeCount = op.GetOutputTypeCount = [](const OrtCustomOp*) { return size_t{0}; };

  op.CreateKernelV2 = [](const OrtCustomOp*, const OrtApi*, const OrtKernelInfo* info, void** kernel) {
    return AsStatus([&] { *kernel = new ScatterElements(Ort::ConstKernelInfo(info)); });
  };
  op.KernelComputeV2 = [](void* kernel, OrtKernelContext* context) {
    return AsStatus([&] { static_cast<const ScatterElements*>(kernel)->Compute(Ort::KernelContext(context)); });
  };
  op.KernelDestroy = [](void* kernel) { delete static_cast<ScatterElements*>(kernel); };

  // The output may take the memory of `data`, if nothing else reads that.
  op.GetMayInplace = [](int** inputs, int** outputs) {
    static int first = 0;
    *inputs = *outputs = &first;
    return size_t{1};
  };
  op.ReleaseMayInplace = [](int*, int*) {};
  return op;
}

// Sessions point to it for as long as they live, so it is never freed.
OrtCustomOpDomain* MakeDomain(const OrtApi* api) {
  Ort::InitApi(api);
  static const OrtCustomOp kHolderOfTheSchema = MakeOp<999, 999>();
  // Opset 18 has the latest revision. A later one may mean something else, and is left to the runtime.
  static const OrtCustomOp kKernel = MakeOp<11, 18>();
  // The alias "ai.onnx" would serve too, but every model that the process then saved would import opset 1000 of it.
  Ort::CustomOpDomain domain("");
  domain.Add(&kHolderOfTheSchema);
  domain.Add(&kKernel);
  return domain.release();
}

}  // namespace
}  // namespace aicpu::onnxruntime

extern "C" OrtStatus* RegisterCustomOps(OrtSessionOptions* options, const OrtApiBase* base) {
  const OrtApi* api = base->GetApi(ORT_API_VERSION);
  if (api == nullptr) {
    return base->GetApi(1)->CreateStatus(ORT_FAIL,
                                         "this ONNX Runtime is older than the headers that aicpu was built with");
  }
  return aicpu::onnxruntime::AsStatus([&] {
    static OrtCustomOpDomain* const kDomain = aicpu::onnxruntime::MakeDomain(api);
    // A second registration would make every session fail.
    constexpr char kMark[] = "aicpu.registered";
    Ort::UnownedSessionOptions session(options);
    if (!session.HasConfigEntry(kMark)) session.Add(kDomain).AddConfigEntry(kMark, "1");
  });
}
