// Interrupts the shards of one ParallelFor, so that they interleave even if they get only one CPU between them.
#pragma once

#include <atomic>
#include <ctime>

namespace aicpu_check {

// While it exists, its thread is stopped several times, each time until another shard has run.
class Turns {
 public:
  struct Group {
    std::atomic<int> unfinished;
    std::atomic<int> stops{0};
  };

  explicit Turns(Group& group);
  Turns(const Turns&) = delete;
  Turns& operator=(const Turns&) = delete;
  ~Turns();

 private:
  static void OnTimer(int signal);
  void StartTimer();

  Group& group_;
  timer_t timer_ = {};
  bool has_timer_ = false;
  int turn_ = 0;
};

}  // namespace aicpu_check
