// Runs a Case on the library, with every tensor between guard pages.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <memory>
#include <set>

#include "support/guarded_buffer.h"
#include "support/machines.h"
#include "support/views.h"

namespace aicpu::test {

// NaNs count as equal, whatever their payloads.
testing::AssertionResult BytesAre(const uint8_t* actual, const Value& expected);

class Prepared {
 public:
  // The outputs take their dtypes and dims from `outputs`, but not their values.
  Prepared(const Case& call, const std::vector<Value>& outputs);

  Tensor& input(int i) const { return *node_->MutableInputs(i); }
  Tensor& output(int i) const { return *node_->MutableOutputs(i); }
  NodeDef& node() const { return *node_; }
  const GuardedBuffer& buffer(size_t i) const { return buffers_[i]; }  // the inputs', then the outputs'

  uint32_t Run() const;
  uint32_t Infer() const;
  // The message, if Run() gives KERNEL_STATUS_PARAM_INVALID.
  std::string Refusal() const;

  testing::AssertionResult OutputsAre(const std::vector<Value>& expected) const;
  // The inputs from `first_input` on, and the bytes around every tensor.
  testing::AssertionResult NothingElseChanged(const Case& call, size_t first_input = 0) const;

 private:
  std::deque<GuardedBuffer> buffers_;
  std::shared_ptr<NodeDef> node_ = CpuKernelUtils::CreateNodeDef();
};

// Also checks inference, and at 2 threads the in-place form of ScatterElements. Usually for 1, 2 and 7 threads.
void ExpectResult(const Case& call, const std::vector<Value>& expected, const Settings& settings);
void ExpectResult(const Case& call, const std::vector<Value>& expected);
// A scatter is sometimes in place.
void ExpectResultOnViews(Random& random, Layouts layouts, const Case& call, const std::vector<Value>& expected,
                         const Setting& setting);
void ExpectMatchesReference(const Case& call);
// `message` leaves out the op's name.
void ExpectRefusal(const Case& call, const std::vector<Value>& outputs, const std::string& message);

// Collects the plans that the library logs while this object lives.
class Plans {
 public:
  Plans();
  Plans(const Plans&) = delete;
  Plans& operator=(const Plans&) = delete;
  ~Plans();

  std::set<std::string> candidates;  // the strategies that offered themselves
  std::set<std::string> strategies;  // those that ran
  std::set<std::string> threaded;    // those that ran on more than one thread
  std::set<std::string> isas;
  int64_t last_scratch = 0;
};

}  // namespace aicpu::test
