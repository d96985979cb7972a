/* The library from C99, and from any language that can call C. Tensors are DLPack's. Every function is safe from any
 * thread, and keeps nothing that it is given. */
#ifndef AICPU_C_API_H_
#define AICPU_C_API_H_

#include <dlpack/dlpack.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The statuses of the C++ API. A kernel of your own may return others. */
enum {
  AICPU_STATUS_OK = 0,
  AICPU_STATUS_PARAM_INVALID = 1, /* bad input */
  AICPU_STATUS_INNER_ERROR = 2    /* an unknown op, an exception, or no memory */
};

/* The cause of this thread's last failed call, or "". The text lasts until this thread's next failure. */
const char* AicpuLastError(void);

typedef enum {
  AICPU_ERROR_NONE = 0,          /* no call has failed on this thread */
  AICPU_ERROR_BAD_INPUT = 1,     /* the status is AICPU_STATUS_PARAM_INVALID */
  AICPU_ERROR_UNKNOWN_OP = 2,    /* no op has that name */
  AICPU_ERROR_UNDECLARED = 3,    /* the op lacks the shape rule or the proto that the call needs */
  AICPU_ERROR_OUT_OF_MEMORY = 4, /* memory ran out, or no plan fits the limit on scratch */
  AICPU_ERROR_OTHER = 5          /* an exception, or a status of the kernel's own */
} AicpuErrorKind;

/* The AicpuErrorKind of that failure. */
int32_t AicpuLastErrorKind(void);

/* Attributes. Each kind is followed by the member of `value` that holds it. */
typedef enum {
  AICPU_ATTR_INT = 1,            /* integer */
  AICPU_ATTR_BOOL = 2,           /* boolean */
  AICPU_ATTR_FLOAT = 3,          /* real */
  AICPU_ATTR_STRING = 4,         /* string */
  AICPU_ATTR_TYPE = 5,           /* dtype; all zero for CANN's DT_UNDEFINED */
  AICPU_ATTR_LIST_INT = 6,       /* integers */
  AICPU_ATTR_LIST_FLOAT = 7,     /* reals */
  AICPU_ATTR_LIST_BOOL = 8,      /* booleans */
  AICPU_ATTR_LIST_STRING = 9,    /* strings */
  AICPU_ATTR_LIST_TYPE = 10,     /* dtypes */
  AICPU_ATTR_LIST_LIST_INT = 11, /* rows */
  AICPU_ATTR_SHAPE = 12,         /* integers */
  AICPU_ATTR_TENSOR = 13,        /* tensors, of which there is one; it is dense */
  AICPU_ATTR_LIST_SHAPE = 14,    /* rows */
  AICPU_ATTR_LIST_TENSOR = 15    /* tensors */
} AicpuAttrKind;

typedef struct {
  const int64_t* values;
  size_t count;
} AicpuInts;

typedef struct {
  const char* name;
  int32_t kind; /* an AicpuAttrKind */
  size_t count; /* of the items of a list, or the dims of a shape */
  union {
    int64_t integer;
    bool boolean;
    float real;
    const char* string;
    DLDataType dtype;
    const int64_t* integers;
    const float* reals;
    const bool* booleans;
    const char* const* strings;
    const DLDataType* dtypes;
    const AicpuInts* rows;
    const DLTensor* tensors;
  } value;
} AicpuAttr;

/* These copy nothing: the attribute points to the name, and to any string or array. */
AicpuAttr AicpuIntAttr(const char* name, int64_t value);
AicpuAttr AicpuBoolAttr(const char* name, bool value);
AicpuAttr AicpuFloatAttr(const char* name, float value);
AicpuAttr AicpuStringAttr(const char* name, const char* value);
AicpuAttr AicpuTypeAttr(const char* name, DLDataType value);
AicpuAttr AicpuListIntAttr(const char* name, const int64_t* values, size_t count);
AicpuAttr AicpuListFloatAttr(const char* name, const float* values, size_t count);
AicpuAttr AicpuListBoolAttr(const char* name, const bool* values, size_t count);
AicpuAttr AicpuListStringAttr(const char* name, const char* const* values, size_t count);
AicpuAttr AicpuListTypeAttr(const char* name, const DLDataType* values, size_t count);
AicpuAttr AicpuListListIntAttr(const char* name, const AicpuInts* rows, size_t count);
AicpuAttr AicpuShapeAttr(const char* name, const int64_t* dims, size_t count);
AicpuAttr AicpuTensorAttr(const char* name, const DLTensor* value);
AicpuAttr AicpuListShapeAttr(const char* name, const AicpuInts* shapes, size_t count);
AicpuAttr AicpuListTensorAttr(const char* name, const DLTensor* values, size_t count);

/* What a host lends to a call: its threads and its memory. Any field but the first may be 0 or null. */
typedef struct {
  size_t struct_size; /* sizeof(AicpuHost), so that fields can be added */
  void* user;         /* is passed to the three functions */
  int32_t threads;    /* how many `run` has, the caller included; 0 for as many as the library's pool has */
  /* Calls task(work, 0) to task(work, tasks - 1), in any order and on any threads, and returns when all have run.
   * Without it the call uses the library's pool or, if `threads` is 1, the calling thread alone. */
  void (*run)(void* user, int32_t tasks, void (*task)(void* work, int32_t index), void* work);
  /* Gives scratch, or null if there is no memory. It is called on the calling thread. Without it, the heap does. */
  void* (*allocate)(void* user, size_t bytes, size_t alignment);
  /* Takes back all that `allocate` gave, on the calling thread, before the call ends. */
  void (*release)(void* user, void* memory, size_t bytes);
  size_t scratch_limit; /* in bytes, or 0 for none */
} AicpuHost;

/* Runs a built-in or registered op. It writes the outputs' data, and never their shapes. `host` may be null. */
uint32_t AicpuRunOp(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                    size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host);

/* Tells the most scratch that AicpuRunOp can take with these arguments. The tensors may have null data. */
uint32_t AicpuScratchBound(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                           size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host,
                           size_t* bytes);

/* What to allocate for an output. A dim of -1 is unknown, and an `ndim` of -1 means an unknown rank. */
typedef struct {
  DLDataType dtype;
  int32_t ndim;
  int64_t shape[32];
} AicpuSpec;

/* AicpuRunOp, which after a success also fills `written` with a spec for each output, as the kernel left it. A kernel
 * such as Where fills only the start of its output, and sets the dims. */
uint32_t AicpuRunOpWithSpecs(const char* op, const DLTensor* inputs, size_t input_count, const DLTensor* outputs,
                             size_t output_count, const AicpuAttr* attrs, size_t attr_count, const AicpuHost* host,
                             AicpuSpec* written);

/* Tells what AicpuRunOp would write, on the calling thread alone. It reads only the values that shapes depend on. An
 * input may have null data, dims of -1 or an `ndim` of -1. A failure leaves `outputs` as they were. */
uint32_t AicpuInferOp(const char* op, const DLTensor* inputs, size_t input_count, const AicpuAttr* attrs,
                      size_t attr_count, AicpuSpec* outputs, size_t output_count);

/* How many tensors a port takes: one, none or one, or any number. */
typedef enum { AICPU_ARITY_ONE = 0, AICPU_ARITY_OPTIONAL = 1, AICPU_ARITY_DYNAMIC = 2 } AicpuArity;

/* An input or an output. */
typedef struct {
  const char* name;
  int32_t arity;            /* an AicpuArity */
  const DLDataType* dtypes; /* those allowed; none if the proto lists none that DLPack has */
  size_t dtype_count;
  const char* same_dtype_as; /* an earlier input whose dtype it must have, or null */
} AicpuPort;

typedef struct {
  AicpuAttr attr; /* its name and kind, and its default unless it is required */
  bool required;
} AicpuDeclaredAttr;

typedef struct {
  const AicpuPort* inputs;
  size_t input_count;
  const AicpuPort* outputs;
  size_t output_count;
  const AicpuDeclaredAttr* attrs;
  size_t attr_count;
} AicpuSchema;

/* Tells what an op takes and gives. The schema, with all that it points to, lasts until AicpuFreeSchema. A failure
 * gives null, which may be freed too. */
uint32_t AicpuGetSchema(const char* op, const AicpuSchema** schema);
void AicpuFreeSchema(const AicpuSchema* schema);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
