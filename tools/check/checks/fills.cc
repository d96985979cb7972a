#include "checks/checks.h"
#include "checks/differences.h"

namespace aicpu_check {
namespace {

// The bytes of an output that keep whatever they are filled with.
struct Unwritten {
  std::vector<bool> bytes;
  int64_t count = 0;

  void Narrow(std::string_view output, char fill) {
    count = 0;
    for (size_t i = 0; i < bytes.size(); ++i) count += bytes[i] = bytes[i] && output[i] == fill;
  }
  bool is_whole_output() const { return count == static_cast<int64_t>(bytes.size()); }
  int64_t first() const { return std::find(bytes.begin(), bytes.end(), true) - bytes.begin(); }
};

bool HasUnwrittenByte(std::string_view a, std::string_view b) {
  return a != b &&
         !std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return x != kFirstFill || y != kSecondFill; });
}

// Whether a format or a packed dtype leaves bytes of a tensor that no element takes.
bool HasPadding(const Call& call) {
  using namespace aicpu;  // NOLINT(google-build-using-namespace)
  const auto is_padded = [](const Operand& tensor) {
    constexpr Format kPlain[] = {FORMAT_NCHW,  FORMAT_NHWC,  FORMAT_ND,    FORMAT_CHWN, FORMAT_HWCN, FORMAT_NDHWC,
                                 FORMAT_NCDHW, FORMAT_DHWCN, FORMAT_DHWNC, FORMAT_CN,   FORMAT_NC,   FORMAT_NCL};
    constexpr DataType kPacked[] = {DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2};
    return std::count(std::begin(kPlain), std::end(kPlain), tensor.format & 0xFF) == 0 ||
           std::count(std::begin(kPacked), std::end(kPacked), tensor.spec.dtype) > 0;
  };
  const auto names_padding = [](const Attribute& attr) {
    const std::string* text = std::get_if<std::string>(&attr.value);
    return text != nullptr && (text->find("C0") != std::string::npos || text->find("FRACTAL") != std::string::npos);
  };
  return call.AnyOperand(is_padded) || std::any_of(call.attrs.begin(), call.attrs.end(), names_padding);
}

// Whether the kernel sets the output's shape. The test may have declared that very shape, so a replay declares another.
bool SetsShape(const Call& call, int output, const Setup& base) {
  const Operand& tensor = call.operands[output];
  if (tensor.spec.dims != tensor.final_spec.dims) return true;
  Call other = call;
  other.operands[output].spec.dims.push_back(1);
  const Outcome outcome = Replay(other, base.With(Placement::kUnguarded));
  return outcome.returned(0) && outcome.specs[output - call.input_count()].dims == tensor.spec.dims;
}

// Whether the kernel wrote every element, but of a narrower dtype than the test declared.
bool IsNarrower(const Call& call, int output, const Spec& inferred, const Unwritten& unwritten,
                std::string_view bytes) {
  const Spec& spec = call.operands[output].final_spec;
  const std::string_view written = bytes.substr(0, unwritten.first());
  const int64_t width = static_cast<int64_t>(written.size()) / spec.elements();
  if (width == 0 || width * spec.elements() + unwritten.count != spec.bytes()) return false;
  const bool are_bools =
      width == 1 && std::all_of(written.begin(), written.end(), [](char byte) { return byte == 0 || byte == 1; });
  return call.buffers[call.operands[output].buffer].overlaps || inferred.width() == width ||
         (are_bools && written.find('\1') != std::string_view::npos);
}

// Why an output's unwritten bytes are no fault of the kernel, or null if they are one.
const char* ReasonToExcuse(const Call& call, int output, const Inference& inference, const Unwritten& unwritten,
                           const Outcome& filled) {
  const Operand& tensor = call.operands[output];
  const Spec& inferred = inference.outputs[output - call.input_count()];
  const auto lacks_data = [](const Operand& input) { return input.is_empty() && input.spec.elements() != 0; };
  const auto disagrees = [](const Operand& other) {
    return other.buffer >= 0 && other.spec == other.final_spec &&
           static_cast<int64_t>(other.data_size) != other.spec.bytes();
  };
  const auto is_untouched = [&](const Operand& other) {
    const std::string_view bytes = filled.BytesOf(call, &other - call.operands.data());
    return !other.is_output || bytes.find_first_not_of(kFirstFill) == std::string_view::npos;
  };
  if (call.AnyOperand(disagrees)) return "a tensor's size disagrees with its shape";
  if (unwritten.is_whole_output()) {
    if (call.AnyInput(lacks_data)) return "an input has elements but no data";
    const bool is_called_for = !inference.refuses && inferred.AdmitsDims(tensor.final_spec.dims);
    if (!is_called_for && call.AnyInput(std::mem_fn(&Operand::is_empty))) {
      return "the test pairs an empty input with an output that inference does not call for";
    }
    const bool writes_nothing = std::all_of(call.operands.begin(), call.operands.end(), is_untouched);
    if ((writes_nothing || tensor.final_spec.bytes() > static_cast<int64_t>(tensor.data_size)) &&
        SetsShape(call, output, filled.setup)) {
      return "the kernel only sets the output's shape";
    }
  }
  if (IsNarrower(call, output, inferred, unwritten, filled.BytesOf(call, output))) {
    return "the test declares an output of a wider dtype than the kernel writes";
  }
  if (const int64_t due = Spec{tensor.final_spec.dtype, inferred.dims}.bytes(); due >= 0 && unwritten.first() >= due) {
    return "the test declares a larger output than inference gives";
  }
  return nullptr;
}

// Reports or excuses the bytes that kept their fill in both `a` and `b`. False if further fills show that all are
// written.
bool CheckUnwritten(const Call& call, int output, const Inference& inference, const Outcome& a, const Outcome& b) {
  Unwritten unwritten{std::vector<bool>(call.BytesOf(output), true)};
  unwritten.Narrow(a.BytesOf(call, output), kFirstFill);
  unwritten.Narrow(b.BytesOf(call, output), kSecondFill);
  // A random op's byte can equal two fills by chance, so three more are tried.
  for (const char fill : {'\x11', '\x77', '\xEE'})
    unwritten.Narrow(Replay(call, a.setup.WithFill(fill)).BytesOf(call, output), fill);
  if (unwritten.count == 0) return false;
  if (const char* excuse = ReasonToExcuse(call, output, inference, unwritten, a)) {
    ReportUnchecked("unwritten cells", excuse);
  } else {
    const std::string text = Text("leaves ", PlaceText(call, output, unwritten.first()), " unwritten (",
                                  unwritten.count, " of ", unwritten.bytes.size(), " bytes)");
    Report(call, a, {"unwritten", text, output});
  }
  return true;
}

}  // namespace

Coverage CheckFills(const Call& call, const Setup& base, const Inference& inference) {
  if (HasPadding(call)) {
    ReportUnchecked("unwritten cells", "a tensor's format or dtype has padding");
    return Coverage::kPartial;
  }
  const Outcome a = Replay(call, base.WithFill(kFirstFill));
  const Outcome b = Replay(call, base.WithFill(kSecondFill));
  for (const Outcome* outcome : {&a, &b}) {
    if (ReportCrashOrBadAccess(call, *outcome)) return Coverage::kReadFirst;
  }
  bool has_unwritten = false;
  for (int i = call.input_count(); i < call.size() && a.returned(0) && b.returned(0); ++i) {
    if (call.BytesOf(i) == 0 || call.buffers[call.operands[i].buffer].holds_input) continue;
    if (HasUnwrittenByte(a.BytesOf(call, i), b.BytesOf(call, i)))
      has_unwritten |= CheckUnwritten(call, i, inference, a, b);
  }
  if (has_unwritten) return Coverage::kPartial;

  std::optional<Finding> finding = Compare(call, b, a, "read-first");
  if (!finding || !DiffersRepeatably(call, b.setup, a)) return a.returned(0) ? Coverage::kFull : Coverage::kReadFirst;
  finding->text = Text("reads an output before it writes it: ", finding->text, " with another fill");
  Report(call, b, *finding);
  return Coverage::kReadFirst;
}

}  // namespace aicpu_check
