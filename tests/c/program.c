/* A host in C99, with threads and memory of its own. The install tests build it too. */
#include <aicpu/c_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : Fail(__LINE__, #condition))

static void Fail(int line, const char* condition) {
  fprintf(stderr, "line %d: %s is false; the last error is \"%s\"\n", line, condition, AicpuLastError());
  exit(1);
}

static DLTensor Tensor(void* data, uint8_t code, uint8_t bits, int ndim, int64_t* shape) {
  const DLTensor tensor = {data, {kDLCPU, 0}, ndim, {code, bits, 1}, shape, NULL, 0};
  return tensor;
}

static void InfersAndRunsOnAView(void) {
  int32_t x[] = {0, 7, 0, 8, 0, 9}, repeats[] = {2, 0, 3}, y[5];
  const int32_t expected[] = {7, 7, 9, 9, 9};
  int64_t three = 3, step = 2;
  DLTensor inputs[] = {Tensor(x, kDLInt, 32, 1, &three), Tensor(repeats, kDLInt, 32, 1, &three)};
  inputs[0].strides = &step;
  inputs[0].byte_offset = sizeof x[0];
  const AicpuAttr axis = AicpuIntAttr("axis", -1);

  AicpuSpec spec;
  CHECK(AicpuInferOp("RepeatInterleave", inputs, 2, &axis, 1, &spec, 1) == AICPU_STATUS_OK);
  CHECK(spec.ndim == 1 && spec.shape[0] == 5);
  const DLTensor output = Tensor(y, spec.dtype.code, spec.dtype.bits, spec.ndim, spec.shape);
  CHECK(AicpuRunOp("RepeatInterleave", inputs, 2, &output, 1, &axis, 1, NULL) == AICPU_STATUS_OK);
  CHECK(memcmp(y, expected, sizeof y) == 0);

  repeats[1] = -4;
  CHECK(AicpuRunOp("RepeatInterleave", inputs, 2, &output, 1, &axis, 1, NULL) == AICPU_STATUS_PARAM_INVALID);
  CHECK(strstr(AicpuLastError(), "repeats[1] = -4") != NULL);
}

typedef struct {
  int tasks;
  size_t capacity, held, most;
  size_t misalignment;
} Runtime;

static void RunBackwards(void* user, int32_t tasks, void (*task)(void* work, int32_t index), void* work) {
  ((Runtime*)user)->tasks += tasks;
  while (tasks-- > 0) task(work, tasks);
}

/* Half of it is more than any plan may take for the call below. */
static char arena[32 << 20];

static void* Allocate(void* user, size_t bytes, size_t alignment) {
  Runtime* runtime = user;
  CHECK(runtime->held == 0);
  if (bytes > runtime->capacity) return NULL;
  runtime->held = bytes;
  if (bytes > runtime->most) runtime->most = bytes;
  return arena + -(uintptr_t)arena % alignment + runtime->misalignment;
}

static void Release(void* user, void* memory, size_t bytes) {
  CHECK(memory != NULL);
  ((Runtime*)user)->held -= bytes;
}

/* A mean needs scratch for its counts. */
static void UsesTheHostsThreadsAndMemory(void) {
  enum { kRows = 64, kColumns = 4096, kCells = kRows * kColumns };
  static float data[kCells], updates[kCells], y[kCells];
  static int32_t indices[kCells];
  for (int i = 0; i < kCells; ++i) {
    indices[i] = (i / kColumns + i % kColumns) % kRows;
    updates[i] = 6;
  }
  int64_t shape[] = {kRows, kColumns};
  const DLTensor inputs[] = {Tensor(data, kDLFloat, 32, 2, shape), Tensor(indices, kDLInt, 32, 2, shape),
                             Tensor(updates, kDLFloat, 32, 2, shape)};
  const DLTensor output = Tensor(y, kDLFloat, 32, 2, shape);
  const AicpuAttr attrs[] = {AicpuStringAttr("reduction", "mean"), AicpuBoolAttr("include_self", true)};
  Runtime runtime = {.capacity = sizeof arena / 2};
  AicpuHost host = {sizeof host, &runtime, 3, RunBackwards, Allocate, Release, 0};

  for (int limited = 0; limited < 2; ++limited) {
    size_t bound = 0;
    runtime.most = 0;
    memset(y, 0, sizeof y);
    CHECK(AicpuScratchBound("ScatterElements", inputs, 3, &output, 1, attrs, 2, &host, &bound) == AICPU_STATUS_OK);
    CHECK(AicpuRunOp("ScatterElements", inputs, 3, &output, 1, attrs, 2, &host) == AICPU_STATUS_OK);
    for (int i = 0; i < kCells; ++i) CHECK(y[i] == 3);
    CHECK(runtime.tasks > 1 && runtime.held == 0 && runtime.most > 0 && runtime.most <= bound);
    CHECK(!limited || bound <= host.scratch_limit);
    host.scratch_limit = runtime.most / 2;
  }

  runtime.misalignment = 4;
  CHECK(AicpuRunOp("ScatterElements", inputs, 3, &output, 1, attrs, 2, &host) == AICPU_STATUS_INNER_ERROR);
  CHECK(strstr(AicpuLastError(), "not aligned") != NULL && runtime.held == 0);
  runtime.capacity = 0;
  CHECK(AicpuRunOp("ScatterElements", inputs, 3, &output, 1, attrs, 2, &host) == AICPU_STATUS_INNER_ERROR);
  CHECK(strcmp(AicpuLastError(), "ScatterElements: out of memory") == 0);

  /* Fields past struct_size are not the host's. */
  host.struct_size = offsetof(AicpuHost, allocate);
  CHECK(AicpuRunOp("ScatterElements", inputs, 3, &output, 1, attrs, 2, &host) == AICPU_STATUS_OK);
}

static void ListsASchema(void) {
  const AicpuSchema* schema;
  CHECK(AicpuGetSchema("ScatterElements", &schema) == AICPU_STATUS_OK);
  CHECK(schema->input_count == 3 && schema->output_count == 1 && schema->attr_count == 3);
  const AicpuPort indices = schema->inputs[1];
  CHECK(strcmp(indices.name, "indices") == 0 && indices.dtype_count == 8 && indices.same_dtype_as == NULL);
  CHECK(strcmp(schema->outputs[0].same_dtype_as, "data") == 0);
  const AicpuDeclaredAttr reduction = schema->attrs[1];
  CHECK(!reduction.required && reduction.attr.kind == AICPU_ATTR_STRING);
  CHECK(strcmp(reduction.attr.value.string, "none") == 0);
  AicpuFreeSchema(schema);

  CHECK(AicpuGetSchema("Scatter", &schema) == AICPU_STATUS_INNER_ERROR && schema == NULL);
  AicpuFreeSchema(schema);
}

int main(void) {
  CHECK(strcmp(AicpuLastError(), "") == 0);
  InfersAndRunsOnAView();
  UsesTheHostsThreadsAndMemory();
  ListsASchema();
  return 0;
}
