#pragma once

#include <cstddef>
#include <cstdint>

#include "aicpu/export.h"

namespace aicpu {

// The CPUs that kernels leave to others. GetCPUNum() may be less, and this is unsigned.
constexpr uint32_t kResvCpuNum = 2;
constexpr uint32_t kThreadNum = 32;

constexpr uint64_t kEigenAlignmentBytes = 16;
constexpr int kShift8 = 8;
constexpr int kShift32 = 32;

constexpr uint32_t kFirstInputIndex = 0;
constexpr uint32_t kSecondInputIndex = 1;
constexpr uint32_t kThirdInputIndex = 2;
constexpr uint32_t kFourthInputIndex = 3;
constexpr uint32_t kFifthInputIndex = 4;
constexpr uint32_t kSixthInputIndex = 5;
constexpr uint32_t kSeventhInputIndex = 6;
constexpr uint32_t kEighthInputIndex = 7;
constexpr uint32_t kNinthInputIndex = 8;
constexpr uint32_t kTenthInputIndex = 9;
constexpr uint32_t kEleventhInputIndex = 10;
constexpr uint32_t kTwelfthInputIndex = 11;
constexpr uint32_t kFirstOutputIndex = 0;
constexpr uint32_t kSecondOutputIndex = 1;
constexpr uint32_t kThirdOutputIndex = 2;

// In place of a count, these make NormalCheck skip the inputs or the outputs.
constexpr int32_t kDynamicInput = -1;
constexpr int32_t kDynamicOutput = -2;

constexpr size_t INPUT_NUM0 = 0;
constexpr size_t INPUT_NUM1 = 1;
constexpr size_t INPUT_NUM2 = 2;
constexpr size_t INPUT_NUM3 = 3;
constexpr size_t INPUT_NUM4 = 4;
constexpr size_t INPUT_NUM5 = 5;
constexpr size_t INPUT_NUM6 = 6;
constexpr size_t INPUT_NUM7 = 7;
constexpr size_t INPUT_NUM8 = 8;
constexpr size_t INPUT_NUM9 = 9;
constexpr size_t INPUT_NUM32 = 32;

constexpr int kRank1 = 1;
constexpr int kRank2 = 2;
constexpr int kRank3 = 3;
constexpr int kRank4 = 4;
constexpr int kRank5 = 5;
constexpr int kRank6 = 6;
constexpr int kRank7 = 7;
constexpr int kRank8 = 8;

// Where each axis is in a layout.
constexpr uint64_t kFormatNCHWIndexN = 0;
constexpr uint64_t kFormatNCHWIndexC = 1;
constexpr uint64_t kFormatNCHWIndexH = 2;
constexpr uint64_t kFormatNCHWIndexW = 3;
constexpr uint64_t kFormatNHWCIndexN = 0;
constexpr uint64_t kFormatNHWCIndexH = 1;
constexpr uint64_t kFormatNHWCIndexW = 2;
constexpr uint64_t kFormatNHWCIndexC = 3;
constexpr uint64_t kFormatCHWIndexC = 0;
constexpr uint64_t kFormatCHWIndexH = 1;
constexpr uint64_t kFormatCHWIndexW = 2;
constexpr uint64_t kFormatHWCIndexH = 0;
constexpr uint64_t kFormatHWCIndexW = 1;
constexpr uint64_t kFormatHWCIndexC = 2;

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND910_93,
  ASCEND950,
  ASCEND910E,
  ASCEND310,
  ASCEND310P,
  ASCEND310B,
  ASCEND310C,
  ASCEND610LITE,
  RESERVED_VERSION = 99999,
};

}  // namespace aicpu
