// When the pool's threads start, sleep and stop, and what happens when they cannot start.
#include <pthread.h>

#include <ctime>
#include <filesystem>

#include "support.h"

namespace aicpu {
namespace {

class Pool : public FreshProcessTest {
 protected:
  Pool() {
    // ThreadSanitizer starts a thread of its own along with the first one.
    std::thread([&] { own_threads_ = ThreadsInProcess() - 1; }).join();
    WaitUntil([&] { return Workers() == 0; });
  }

  int64_t Workers() const { return ThreadsInProcess() - own_threads_; }

  static void UseThreads(int count) {
    SetNumThreads(count);
    EXPECT_EQ(OnEveryThread(CpuKernelContext(HOST), [](bool) {}), KERNEL_STATUS_OK);
  }

 private:
  static int64_t ThreadsInProcess() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  }

  int64_t own_threads_ = 0;
};

// No thread can be created while this lives, as none can have a stack larger than the address space.
class NoNewThreads {
 public:
  NoNewThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    pthread_attr_destroy(&impossible);
  }
  ~NoNewThreads() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_;
};

TEST_F(Pool, StartsOnlyForLargeCalls) {
  SetNumThreads(2);
  EXPECT_TRUE(AllOpsAreRight({kTiny}));
  EXPECT_TRUE(AllOpsAreRight({1024}));
  EXPECT_TRUE(CoversOnce(CpuKernelContext(HOST), 100, 100));
  EXPECT_EQ(Workers(), 0);
  EXPECT_TRUE(AllOpsAreRight({kLarge}));
  EXPECT_EQ(Workers(), 1);
}

TEST_F(Pool, DoesNotStartForOneThreadOrForAnExecutor) {
  SetNumThreads(1);
  EXPECT_TRUE(AllOpsAreRight({kLarge}));
  SetNumThreads(4);
  SerialExecutor executor(4);
  EXPECT_TRUE(AllOpsAreRight({kLarge, &executor}));
  EXPECT_EQ(Workers(), 0);
}

TEST_F(Pool, GrowsAndShrinksWithTheThreadCount) {
  UseThreads(9);
  EXPECT_EQ(Workers(), 8);
  UseThreads(3);
  WaitUntil([&] { return Workers() == 2; });
  UseThreads(5);
  EXPECT_EQ(Workers(), 4);
}

TEST_F(Pool, EndsSpareWorkersWithoutAnotherCall) {
  for (int pause : {0, 20}) {  // workers that still poll, and workers that sleep
    UseThreads(6);
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
    for (int threads : {3, 1}) {
      SetNumThreads(threads);
      WaitUntil([&] { return Workers() < threads; });
      EXPECT_EQ(Workers(), threads - 1);
    }
  }
  UseThreads(6);
  SetVariable("AICPU_NUM_THREADS", "1");
  WaitUntil([&] { return Workers() == 0; });
}

TEST_F(Pool, SleepsWhenIdle) {
  const auto cpu_seconds_while_idle = [](int milliseconds) {
    UseThreads(4);
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
  };
  cpu_seconds_while_idle(50);  // an emulator translates code the first time that it runs
  EXPECT_LT(cpu_seconds_while_idle(400), 0.005);
}

TEST_F(Pool, CarriesOnWhenEachThreadInTurnCannotBeCreated) {
  for (int workers = 0; workers < 3; ++workers) {
    {
      const NoNewThreads no_new_threads;
      SetNumThreads(4);
      EXPECT_TRUE(AllOpsAreRight({kLarge}));
      EXPECT_EQ(Workers(), workers);
    }
    UseThreads(workers + 2);
    EXPECT_EQ(Workers(), workers + 1);
  }
}

}  // namespace
}  // namespace aicpu
