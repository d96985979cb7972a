// Interrupts the shards of one ParallelFor, so that they interleave even if they get only one CPU between them.
#pragma once

#include <atomic>
#include <ctime>

namespace aicpu_check {

// While an Interrupter exists, the thread that made it is stopped several times, each time until another shard has run.
class Interrupter {
 public:
  // What the shards of one ParallelFor share.
  struct Group {
    std::atomic<int> unfinished;
    std::atomic<int> stops{0};  // rises whenever a shard is interrupted or ends
  };

  explicit Interrupter(Group& group);
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;
  ~Interrupter();

 private:
  static void OnTimer(int signal);
  void StartTimer();

  Group& group_;
  timer_t timer_ = {};
  bool has_timer_ = false;
  int interrupts_ = 0;
};

}  // namespace aicpu_check
