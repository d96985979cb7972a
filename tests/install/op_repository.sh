#!/usr/bin/env bash
# op_repository.sh FOLDER: writes a small repository that is laid out as CANN's are, and has their traps.
set -euo pipefail
mkdir -p "$1"
cd "$1"
write() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

touch version.cmake build.sh
mkdir -p random # a category of ops, and a standard header
for ignored in common/inc/op_host/infershape_reduce_util.h tests/ut/common/tiling_faker.cpp math/sum/CMakeLists.txt \
  math/sum/{op_kernel_aicpu/sum_aicpu_def,op_kernel/sum,op_host/sum_tiling,op_host/sum_def}.cpp \
  math/sum/tests/ut/{op_host/test_sum_tiling,op_kernel/test_sum}.cpp; do
  write $ignored <<<"#error This file must be ignored"
done

write common/inc/one.h <<<'constexpr int kOne = 1;'
write common/inc/op_api/op_util.h <<<'int Ten();'
write common/src/ten.cpp <<<'int Ten() { return 10; }'
write third_party/hundred.h <<<'constexpr int kHundred = 100;'

write tests/ut/op_kernel_aicpu/utils/aicpu_test_utils.h <<<'[[gnu::weak]] bool IsTolerant() { return false; }'
write tests/ut/op_kernel_aicpu/utils/aicpu_test_utils.cpp <<<'bool IsTolerant() { return true; }'
write tests/ut/common/infershape_faker.h <<<'bool HasShapeRule(const char* op);'
write tests/ut/common/infershape_faker.cpp <<'END'
#include "infershape_faker.h"
#include "base/registry/op_impl_space_registry_v2.h"
bool HasShapeRule(const char* op) {
  return gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl(op)->infer_shape != nullptr;
}
END

write math/sum/op_kernel_aicpu/sum_aicpu.h <<'END'
#include "cpu_kernel.h"
#if __has_include("platform/platform_info.h") && !defined(GTEST_TEST)
#error Only inference tests may see these headers
#endif
int Offset();
struct Sum : aicpu::CpuKernel {
  uint32_t Compute(aicpu::CpuKernelContext& ctx) override;
};
END
write math/sum/op_kernel_aicpu/sum_aicpu.cpp <<'END'
#include <random>
#include "sum_aicpu.h"
uint32_t Sum::Compute(aicpu::CpuKernelContext& ctx) {
  int unused{ctx.GetAttr("start")->GetInt()}; // it narrows too
  *static_cast<int*>(ctx.Output(0)->GetData()) = Offset() + ctx.GetAttr("start")->GetInt();
  return 0;
}
REGISTER_CPU_KERNEL("Sum", Sum);
END
write math/sum/op_kernel_aicpu/parts/offset.cpp <<'END'
#include "hundred.h"
#include "one.h"
#include "op_util.h"
#include "sum_aicpu.h"
int Offset() { return kOne + Ten() + kHundred; }
END
for proto in sum:Sum:1000 total:Total:2000; do
  IFS=: read -r file op start <<<"$proto"
  write "math/sum/op_graph/${file}_proto.h" <<END
#ifndef ONE_GUARD_FOR_BOTH
#define ONE_GUARD_FOR_BOTH
#include "graph/operator_reg.h"
namespace ge {
REG_OP($op).OUTPUT(y, TensorType::ALL()).ATTR(start, Int, $start).OP_END_FACTORY_REG($op)
}
#endif
END
done
write math/sum/op_graph/sum_graph_infer.cpp <<'END'
#include "common/inc/one.h"
#include "register/op_impl_registry.h"
IMPL_OP(Sum).InferDataType([](gert::InferDataTypeContext* c) { return c->SetOutputDataType(0, ge::DT_INT32); });
END
write math/sum/op_host/empty_infershape.cpp </dev/null
write math/sum/op_host/sum_infershape.cpp <<'END'
#include "op_host/infershape_reduce_util.h"
#include "register/op_impl_registry.h"
IMPL_OP_INFERSHAPE(Sum).InferShape([](gert::InferShapeContext* c) {
  c->GetOutputShape(0)->AppendDim(1);
  return ge::GRAPH_SUCCESS;
});
END
write math/sum/tests/ut/op_host/test_sum_infershape.cpp <<'END'
#include <gtest/gtest.h>
#include "../../../op_graph/sum_proto.h"
#include "infershape_faker.h"
TEST(Sum, InEitherProgram) { EXPECT_TRUE(HasShapeRule("Sum")); }
END

write math/total/op_kernel_aicpu/total_aicpu.cpp <<'END'
#include "../../sum/op_kernel_aicpu/sum_aicpu.h"
REGISTER_CPU_KERNEL("Total", Sum);
END

for op in sum total; do
  write math/$op/tests/ut/op_kernel_aicpu/data/number.txt <<<7
  write math/$op/tests/ut/op_kernel_aicpu/test_$op.cpp <<END
#include <gtest/gtest.h>
#include <fstream>
#include "sum_aicpu.h"
#include "utils/aicpu_test_utils.h"
TEST(Sum, InEitherProgram) {
  EXPECT_TRUE(IsTolerant());
  EXPECT_EQ(Offset(), 111);
  EXPECT_EQ(std::ifstream("../../../../math/$op/tests/ut/op_kernel_aicpu/data/number.txt").get(), '7');
}
END
done
