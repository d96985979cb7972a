#include "support/forcing.h"

#include "ops/planning.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

struct Forcing {
  explicit Forcing(const char* strategy) { lib_impl::ForceStrategy(strategy); }
  ~Forcing() { lib_impl::ForceStrategy(nullptr); }
};

std::set<std::string> CandidatesFor(const std::function<void()>& run) {
  const Forcing none_of_them("");  // so that even the smallest call is planned
  const Plans plans;
  run();
  return plans.candidates;
}

}  // namespace

void ForEachStrategy(const std::function<void()>& run, const std::function<void(const std::string&)>& test) {
  for (const std::string& strategy : CandidatesFor(run)) {
    SCOPED_TRACE("forcing " + strategy);
    const Forcing forcing(strategy.c_str());
    test(strategy);
  }
}

void ForEachStrategy(Random& random, Layouts layouts, const Case& call, const std::vector<Value>& outputs,
                     const std::function<void(const ViewedCall&, const std::string&)>& test) {
  const uint64_t seed = random.Bits();
  const bool in_place = call.op == ops::kScatterElements && random.OneIn(3);
  const auto lay_out = [&] {
    Random same(seed);
    return ViewedCall(same, layouts, call, outputs, in_place);
  };
  const auto test_on_fresh_tensors = [&](const std::string& strategy) {
    const ViewedCall viewed = lay_out();
    SCOPED_TRACE(viewed);
    test(viewed, strategy);
  };
  ForEachStrategy([&] { lay_out().Run(); }, test_on_fresh_tensors);
}

void ForRandomCalls(Random& random, int count, int64_t elements,
                    const std::function<void(const Case&, const std::vector<Value>&)>& test) {
  for (const std::string& op : kOps) {
    for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
      const Case call = AnyCase(random, op, elements);
      SCOPED_TRACE(call);
      test(call, Reference(call).value());
    }
  }
}

}  // namespace aicpu::test
