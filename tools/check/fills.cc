#include "fills.h"

#include <algorithm>

#include "differences.h"
#include "text.h"

namespace aicpu_check {
namespace {

constexpr char kOtherFill = '\x5A';

// The bytes of an output that keep whatever they are filled with.
struct Gaps {
  std::vector<bool> bytes;
  int64_t count = 0;

  void Narrow(std::string_view output, char fill) {
    count = 0;
    for (size_t i = 0; i < bytes.size(); ++i) count += bytes[i] = bytes[i] && output[i] == fill;
  }
  bool is_whole() const { return count == static_cast<int64_t>(bytes.size()); }
  int64_t first() const { return std::find(bytes.begin(), bytes.end(), true) - bytes.begin(); }
};

bool HasGap(std::string_view a, std::string_view b) {
  return a != b &&
         !std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return x != kFill || y != kOtherFill; });
}

template <typename Predicate>
bool AnyOperand(const Call& call, const Predicate& holds) {
  return std::any_of(call.operands.begin(), call.operands.end(), holds);
}

bool HasPadding(const Call& call) {
  using namespace aicpu;  // NOLINT(google-build-using-namespace)
  const auto is_padded = [](const Operand& it) {
    constexpr Format kPlain[] = {FORMAT_NCHW,  FORMAT_NHWC,  FORMAT_ND,    FORMAT_CHWN, FORMAT_HWCN, FORMAT_NDHWC,
                                 FORMAT_NCDHW, FORMAT_DHWCN, FORMAT_DHWNC, FORMAT_CN,   FORMAT_NC,   FORMAT_NCL};
    constexpr DataType kPacked[] = {DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2};
    return std::count(std::begin(kPlain), std::end(kPlain), it.format & 0xFF) == 0 ||
           std::count(std::begin(kPacked), std::end(kPacked), it.spec.dtype) > 0;
  };
  const auto names_padding = [](const Attr& attr) {
    const std::string text = List(attr.strings);
    return text.find("C0") != std::string::npos || text.find("FRACTAL") != std::string::npos;
  };
  return AnyOperand(call, is_padded) || std::any_of(call.attrs.begin(), call.attrs.end(), names_padding);
}

// The test may have declared the very shape that the kernel sets, so it is offered another.
bool SetsShape(const Call& call, int output, const Setup& base) {
  const Operand& it = call.operands[output];
  if (it.spec.dims != it.final_spec.dims) return true;
  Call other = call;
  other.operands[output].spec.dims.push_back(1);
  const Outcome outcome = Replay(other, base.With(Placement::kRoomy));
  return outcome.returned(0) && outcome.specs[output - call.input_count()].dims == it.spec.dims;
}

// Whether the kernel wrote every element, but of a narrower dtype than the test declared.
bool IsNarrower(const Call& call, int output, const Spec& inferred, const Gaps& gaps, std::string_view bytes) {
  const Spec& spec = call.operands[output].final_spec;
  const std::string_view written = bytes.substr(0, gaps.first());
  const int64_t width = static_cast<int64_t>(written.size()) / spec.elements();
  if (width == 0 || width * spec.elements() + gaps.count != spec.bytes()) return false;
  const bool are_bools =
      width == 1 && std::all_of(written.begin(), written.end(), [](char it) { return it == 0 || it == 1; });
  return call.buffers[call.operands[output].buffer].overlaps || inferred.width() == width ||
         (are_bools && written.find('\1') != std::string_view::npos);
}

// An empty input calls for an output with elements only where inference says so, and the op is not elementwise.
bool IsDueDespiteEmptyInput(const Call& call, int output, const Spec& inferred) {
  const Dims& dims = call.operands[output].final_spec.dims;
  const auto has_other_dtype = [&](auto& it) { return !it.is_output && it.spec.dtype != call.operands[0].spec.dtype; };
  const auto has_its_dims = [&](auto& it) { return !it.is_output && it.spec.dims == dims; };
  const auto lacks_data = [](auto& it) { return !it.is_output && it.is_empty() && it.spec.elements() != 0; };
  const auto is_empty_index = [](auto& it) { return !it.is_output && it.is_empty() && it.is_integer(); };
  if (inferred.dims != dims || AnyOperand(call, lacks_data)) return false;
  return !AnyOperand(call, has_its_dims) || (AnyOperand(call, has_other_dtype) && AnyOperand(call, is_empty_index));
}

// Why the gaps are no fault, or null.
const char* Excuse(const Call& call, int output, const Spec& inferred, const Gaps& gaps, const Outcome& filled) {
  const Operand& it = call.operands[output];
  const auto disagrees = [](const Operand& other) {
    return other.buffer >= 0 && other.spec == other.final_spec &&
           static_cast<int64_t>(other.data_size) != other.spec.bytes();
  };
  const auto is_untouched = [&](const Operand& other) {
    const std::string_view bytes = filled.BytesOf(call, &other - call.operands.data());
    return !other.is_output || bytes.find_first_not_of(kFill) == std::string_view::npos;
  };
  if (AnyOperand(call, disagrees)) return "a tensor's size disagrees with its shape";
  if (gaps.is_whole()) {
    const bool has_empty_input = AnyOperand(call, [](auto& other) { return !other.is_output && other.is_empty(); });
    if (has_empty_input && !IsDueDespiteEmptyInput(call, output, inferred)) {
      return "the test pairs an empty input with an output that is not empty";
    }
    const bool writes_nothing = std::all_of(call.operands.begin(), call.operands.end(), is_untouched);
    if ((writes_nothing || it.final_spec.bytes() > static_cast<int64_t>(it.data_size)) &&
        SetsShape(call, output, filled.setup)) {
      return "the kernel only sets the output's shape";
    }
  }
  if (IsNarrower(call, output, inferred, gaps, filled.BytesOf(call, output))) {
    return "the test declares an output of a wider dtype than the kernel writes";
  }
  if (const int64_t due = Spec{it.final_spec.dtype, inferred.dims}.bytes(); due >= 0 && gaps.first() >= due) {
    return "the test declares a larger output than inference gives";
  }
  return nullptr;
}

// False if the gaps turn out to be none.
bool CheckGaps(const Call& call, int output, const Spec& inferred, const Outcome& a, const Outcome& b) {
  Gaps gaps{std::vector<bool>(call.BytesOf(output), true)};
  gaps.Narrow(a.BytesOf(call, output), kFill);
  gaps.Narrow(b.BytesOf(call, output), kOtherFill);
  // A random byte can equal two fills by chance.
  for (const char fill : {'\x11', '\x77', '\xEE'})
    gaps.Narrow(Replay(call, a.setup.WithFill(fill)).BytesOf(call, output), fill);
  if (gaps.count == 0) return false;
  if (const char* excuse = Excuse(call, output, inferred, gaps, a)) {
    ReportUnchecked("unwritten cells", excuse);
  } else {
    const std::string text = Text("leaves ", PlaceText(call, output, gaps.first()), " unwritten (", gaps.count, " of ",
                                  gaps.bytes.size(), " bytes)");
    Report(call, a, {"unwritten", text, output});
  }
  return true;
}

}  // namespace

Coverage CheckFills(const Call& call, const Setup& base, const std::vector<Spec>& inferred) {
  if (HasPadding(call)) {
    ReportUnchecked("unwritten cells", "a tensor's format or dtype has padding");
    return Coverage::kGaps;
  }
  const Outcome a = Replay(call, base.WithFill(kFill));
  const Outcome b = Replay(call, base.WithFill(kOtherFill));
  for (const Outcome* outcome : {&a, &b}) {
    if (ReportMishap(call, *outcome)) return Coverage::kReadFirst;
  }
  bool has_gaps = false;
  for (int i = call.input_count(); i < call.size() && a.returned(0) && b.returned(0); ++i) {
    if (call.BytesOf(i) == 0 || call.buffers[call.operands[i].buffer].is_read) continue;
    if (HasGap(a.BytesOf(call, i), b.BytesOf(call, i)))
      has_gaps |= CheckGaps(call, i, inferred[i - call.input_count()], a, b);
  }
  if (has_gaps) return Coverage::kGaps;

  std::optional<Finding> finding = Compare(call, b, a, "read-first");
  if (!finding || !DiffersForGood(call, b.setup, a)) return a.returned(0) ? Coverage::kFull : Coverage::kReadFirst;
  finding->text = Text("reads an output before it writes it: ", finding->text, " with another fill");
  Report(call, b, *finding);
  return Coverage::kReadFirst;
}

}  // namespace aicpu_check
