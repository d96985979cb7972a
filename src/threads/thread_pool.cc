#include "threads/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <new>
#include <thread>

#include "aicpu/threads.h"
#include "platform/affinity.h"
#include "threads/sanitizer.h"

namespace aicpu::lib_impl {
namespace {

using std::chrono::microseconds;

// Waking a thread takes tens of microseconds, so a thread polls for about that long before it sleeps.
constexpr microseconds kPollTime{100};
// A yield can take a microsecond, which a short call would notice, so a poll first spins this long without yielding.
constexpr microseconds kSpinTime{10};
// All the workers together poll no longer than this, so that a large pool goes idle cheaply too.
constexpr microseconds kPoolPollTime{2000};

template <typename Predicate>
bool Poll(microseconds limit, const Predicate& ready) {
  const auto start = std::chrono::steady_clock::now();
  while (!ready()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited >= limit) return false;
    if (waited >= kSpinTime) std::this_thread::yield();
  }
  return true;
}

// A thread starts with its creator's mask. Workers must not take signals that the host means to handle elsewhere.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF}) sigdelset(&blocked, own);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

class ThreadPool {
 public:
  void Run(int helpers, FunctionRef<int> task) {
    Job job{task, helpers};
    Post(job);
    task(0);
    Withdraw(job);
    Acquired(&job.running);
  }

  void Retire(int most) {
    const auto lock = Lock();
    ++resizes_;
    most_workers_ = most;
    if (workers_ > most) work_posted_.notify_all();
  }

 private:
  struct Job {
    FunctionRef<int> task;
    int offers;
    int taken = 0;
    std::atomic<int> running{0};
    Job* next = nullptr;
  };

  // The lock is held only briefly, so it is cheaper to poll for it than to sleep on it.
  std::unique_lock<std::mutex> Lock() {
    if (!mutex_.try_lock() && !Poll(kPollTime, [&] { return mutex_.try_lock(); })) mutex_.lock();
    return {mutex_, std::adopt_lock};
  }

  // Brings most_workers_ up to date. GetNumThreads may log, so it is called outside the lock, and again if a resize
  // overtakes it.
  std::unique_lock<std::mutex> LockAtCurrentSize() {
    for (;;) {
      const unsigned resizes = resizes_;
      const int threads = GetNumThreads();
      auto lock = Lock();
      if (resizes != resizes_) continue;
      most_workers_ = threads - 1;
      return lock;
    }
  }

  void Post(Job& job) {
    auto lock = LockAtCurrentSize();
    StartWorkers(std::min(open_offers_ + busy_workers_ + job.offers, most_workers_));
    job.next = jobs_;
    jobs_ = &job;
    open_offers_ += job.offers;
    const int polling = workers_ - busy_workers_ - sleeping_workers_;
    const int surplus = std::max(workers_ - most_workers_, 0);
    const int to_wake = std::min(sleeping_workers_, open_offers_ - polling + surplus);
    const bool wake_all = to_wake == sleeping_workers_;
    lock.unlock();
    if (wake_all) return work_posted_.notify_all();
    for (int i = 0; i < to_wake; ++i) work_posted_.notify_one();
  }

  void Withdraw(Job& job) {
    {
      const auto lock = Lock();
      if (job.taken < job.offers) Unlist(job);
    }
    const auto done = [&] { return job.running == 0; };
    if (Poll(kPollTime, done)) return;
    auto lock = Lock();
    task_done_.wait(lock, done);
  }

  void Unlist(Job& job) {
    Job** link = &jobs_;
    while (*link != &job) link = &(*link)->next;
    *link = job.next;
    open_offers_ -= job.offers - job.taken;
  }

  void StartWorkers(int wanted) {
    if (workers_ >= wanted) return;
    const SignalsBlocked signals;
    try {
      for (; workers_ < wanted; ++workers_) std::thread([this] { Work(); }).detach();
    } catch (const std::exception&) {
      // The threads that exist do the work. The next job tries again.
    }
  }

  void Work() {
    pthread_setname_np(pthread_self(), "aicpu");
    ProcessAffinity().ApplyToThisThread();
    const auto has_work = [&] { return open_offers_ > 0; };
    auto lock = Lock();
    while (workers_ <= most_workers_) {
      if (has_work()) {
        TakeOffer(lock);
        continue;
      }
      const microseconds poll_time = std::min(kPollTime, kPoolPollTime / workers_);
      lock.unlock();
      const bool saw_work = Poll(poll_time, has_work);
      lock = Lock();
      if (saw_work || has_work() || workers_ > most_workers_) continue;
      ++sleeping_workers_;
      work_posted_.wait(lock);
      --sleeping_workers_;
    }
    --workers_;
  }

  void TakeOffer(std::unique_lock<std::mutex>& lock) {
    Job& job = *jobs_;
    const int index = ++job.taken;
    --open_offers_;
    if (job.taken == job.offers) Unlist(job);
    ++job.running;
    ++busy_workers_;
    lock.unlock();
    job.task(index);
    Released(&job.running);
    lock = Lock();
    --busy_workers_;
    if (--job.running == 0) task_done_.notify_all();  // `job` may be gone from here on
  }

  std::mutex mutex_;  // guards every write below; the atomics are also polled without it
  std::condition_variable work_posted_;
  std::condition_variable task_done_;
  Job* jobs_ = nullptr;  // those with open offers
  std::atomic<int> open_offers_{0};
  std::atomic<unsigned> resizes_{0};
  int workers_ = 0;
  int busy_workers_ = 0;
  int sleeping_workers_ = 0;
  int most_workers_ = 0;
};

// The pool is never destroyed, so ops work in static destructors. The child of a fork has none of its workers, and
// builds a new pool in the same place.
ThreadPool& Pool() {
  alignas(ThreadPool) static char storage[sizeof(ThreadPool)];
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    const auto construct = [] { new (storage) ThreadPool; };
    construct();
    pthread_atfork(nullptr, nullptr, construct);
  });
  return *std::launder(reinterpret_cast<ThreadPool*>(storage));
}

}  // namespace

void RunWithHelpers(int helpers, FunctionRef<int> task) { Pool().Run(helpers, task); }
void RetireWorkers(int most) { Pool().Retire(most); }

}  // namespace aicpu::lib_impl
