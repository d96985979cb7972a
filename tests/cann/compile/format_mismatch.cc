// Every macro's format is checked, and no mismatch is an error.
#include "log.h"

// NOLINTBEGIN
uint32_t Mismatch(int64_t wide, const std::string& text, const void* pointer) {
#line 101
  KERNEL_LOG_DEBUG("%d", wide);
  KERNEL_LOG_INFO("%s", wide);
  KERNEL_LOG_WARN("%f", wide);
  KERNEL_LOG_EVENT("none", wide);
  KERNEL_LOG_ERROR("%u", wide);
  KERNEL_CHECK_FALSE(wide > 0, 1U, "%d", pointer)
  KERNEL_CHECK_NULLPTR(pointer, 1U, "%s and %s", text.c_str())
  KERNEL_HANDLE_ERROR(wide, "%p", wide)
  // Clang lets these pass in silence.
  KERNEL_LOG_ERROR("%s", text);
  KERNEL_HANDLE_ERROR(wide, "%s", text)
  return 0;
}
// NOLINTEND
