// What decides the size of the pool.
#include <sched.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>

#include "platform/cpu_quota.h"
#include "support.h"

namespace aicpu {
namespace {

using ThreadCount = RuntimeTest;

cpu_set_t Affinity() {
  cpu_set_t cpus;
  EXPECT_EQ(sched_getaffinity(0, sizeof(cpus), &cpus), 0);
  return cpus;
}

TEST_F(ThreadCount, DefaultsToWhatAffinityAndQuotaAllow) {
  const cpu_set_t cpus = Affinity();
  EXPECT_EQ(GetNumThreads(), std::min(CPU_COUNT(&cpus), lib_impl::CpuQuota().value_or(CPU_SETSIZE)));
}

void PinThisThread() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
}

TEST_F(ThreadCount, IsOneOnOneCpu) {
  const cpu_set_t allowed = Affinity();
  PinThisThread();
  EXPECT_EQ(GetNumThreads(), 1);
  EXPECT_EQ(sched_setaffinity(0, sizeof(allowed), &allowed), 0);
}

TEST_F(ThreadCount, APinnedCallerNeitherShrinksNorPinsThePool) {
  const cpu_set_t allowed = Affinity();
  const int unpinned_count = GetNumThreads();
  SetNumThreads(0);
  std::thread([&] {
    PinThisThread();
    EXPECT_EQ(GetNumThreads(), unpinned_count);
    SetNumThreads(3);
    const std::thread::id caller = std::this_thread::get_id();
    OnEveryThread(CpuKernelContext(HOST), [&](bool) {
      const cpu_set_t own = Affinity();
      EXPECT_TRUE(std::this_thread::get_id() == caller || CPU_EQUAL(&own, &allowed));
    });
  }).join();
}

TEST_F(ThreadCount, WorkersLeaveSignalsToTheHost) {
  SetNumThreads(3);
  const std::thread::id caller = std::this_thread::get_id();
  OnEveryThread(CpuKernelContext(HOST), [&](bool) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    EXPECT_EQ(sigismember(&blocked, SIGTERM) == 1, std::this_thread::get_id() != caller);
    EXPECT_EQ(sigismember(&blocked, SIGSEGV), 0);
    EXPECT_EQ(sigismember(&blocked, SIGPROF), 0);
  });
}

TEST_F(ThreadCount, OpenMpsVariableMayBeAList) {
  for (const char* value : {"300", " 300 ", "300,2", "300 , 2,1"}) {
    SetVariable("OMP_NUM_THREADS", value);
    EXPECT_EQ(GetNumThreads(), 300) << value;
  }
  SetVariable("OMP_NUM_THREADS", "");
  const int usual = GetNumThreads();
  for (const char* value : {" ", ",300", "0,300", "300 2", "300x"}) {
    SetVariable("OMP_NUM_THREADS", value);
    EXPECT_EQ(GetNumThreads(), usual) << value;
  }
}

TEST_F(ThreadCount, ACallBeatsOurVariableThenCannsThenOpenMps) {
  SetVariable("OMP_NUM_THREADS", "300");
  SetVariable("MAX_COMPILE_CORE_NUMBER", "301");
  EXPECT_EQ(GetNumThreads(), 301);
  SetVariable("AICPU_NUM_THREADS", "302");
  EXPECT_EQ(GetNumThreads(), 302);
  SetNumThreads(303);
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(CpuKernelContext(HOST)), 303U);
  SetNumThreads(-1);
  EXPECT_EQ(GetNumThreads(), 302);
}

TEST_F(ThreadCount, ABadVariableIsIgnoredWithAWarning) {
  SetVariable("MAX_COMPILE_CORE_NUMBER", "301");
  for (const std::string value : {"0", "-2", "two", "2x", "1.5", "99999999999999999999"}) {
    SetVariable("AICPU_NUM_THREADS", value.c_str());
    std::string log;
    SetLogSink(LogLevel::kWarning, [&](LogLevel, std::string_view message) { log += message; });
    EXPECT_EQ(GetNumThreads(), 301);
    EXPECT_EQ(log, "AICPU_NUM_THREADS=" + value + " is ignored: it is not a positive number");
  }
}

// The quota of a machine that has just these files.
std::optional<int> QuotaWith(const std::map<std::string, std::string>& files) {
  std::string root = testing::TempDir() + "aicpu-cgroup-XXXXXX";
  EXPECT_NE(mkdtemp(root.data()), nullptr);
  for (const auto& [path, content] : files) {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << content << '\n';
  }
  const std::optional<int> quota = lib_impl::CpuQuota(root);
  std::filesystem::remove_all(root);
  return quota;
}

std::optional<int> QuotaV2(const char* own, const char* parent = "max 100000") {
  return QuotaWith({{"/proc/self/mountinfo",
                     "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                     "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"},
                    {"/proc/self/cgroup", "0::/pod/app"},
                    {"/sys/fs/cgroup/pod/cpu.max", parent},
                    {"/sys/fs/cgroup/pod/app/cpu.max", own},
                    {"/sys/fs/cgroup/pod/sibling/cpu.max", "1000 100000"}});
}

// `top` is the group that the mount shows: the root on a host, and the process's own in a container.
std::optional<int> QuotaV1(const std::string& top, const std::string& directory, const char* quota) {
  return QuotaWith({{"/proc/self/mountinfo",
                     "33 30 0:28 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
                     "34 30 0:29 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
                     "35 30 0:30 " +
                         top + " /sys/fs/cgroup/cpu,cpuacct rw master:9 - cgroup cgroup rw,cpu,cpuacct"},
                    {"/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/a1\n0::/"},
                    {"/sys/fs/cgroup/cpu,cpuacct" + directory + "/cpu.cfs_quota_us", quota},
                    {"/sys/fs/cgroup/cpu,cpuacct" + directory + "/cpu.cfs_period_us", "50000"}});
}

TEST(CpuQuota, V2RoundsUpToWholeCpus) {
  EXPECT_EQ(QuotaV2("200000 100000"), 2);
  EXPECT_EQ(QuotaV2("200001 100000"), 3);
  EXPECT_EQ(QuotaV2("1000 100000"), 1);
  EXPECT_EQ(QuotaV2("max 100000"), std::nullopt);
}

TEST(CpuQuota, TheTightestAncestorBinds) {
  EXPECT_EQ(QuotaV2("max 100000", "400000 100000"), 4);
  EXPECT_EQ(QuotaV2("800000 100000", "400000 100000"), 4);
  EXPECT_EQ(QuotaV2("300000 100000", "400000 100000"), 3);
}

TEST(CpuQuota, V1IsFoundOnAHostAndInAContainer) {
  EXPECT_EQ(QuotaV1("/", "/docker/a1", "100000"), 2);
  EXPECT_EQ(QuotaV1("/", "/docker", "150000"), 3);
  EXPECT_EQ(QuotaV1("/docker/a1", "", "100000"), 2);
  EXPECT_EQ(QuotaV1("/", "/docker/a1", "-1"), std::nullopt);
  EXPECT_EQ(QuotaV1("/", "/other", "100000"), std::nullopt);
}

// The quota of a process in `group`, with these mounts, when the group at /mnt allows one CPU.
std::optional<int> QuotaBesideMount(const char* group, const std::vector<std::string>& tops) {
  std::string mounts;
  for (const std::string& top : tops) mounts += "31 22 0:26 " + top + " /mnt rw - cgroup2 cgroup2 rw\n";
  return QuotaWith({{"/proc/self/mountinfo", mounts}, {"/proc/self/cgroup", group}, {"/mnt/cpu.max", "1000 1000"}});
}

TEST(CpuQuota, AMountOfAnotherGroupSetsNoLimit) {
  EXPECT_EQ(QuotaBesideMount("0::/pod/app", {"/pod"}), 1);
  EXPECT_EQ(QuotaBesideMount("0::/pod/app", {"/other"}), std::nullopt);
  EXPECT_EQ(QuotaBesideMount("0::/pod/app", {"/po"}), std::nullopt);
  EXPECT_EQ(QuotaBesideMount("0::/pod/app", {"/pod/app/child"}), std::nullopt);
  EXPECT_EQ(QuotaBesideMount("0::/pod/app", {"/", "/other"}), std::nullopt);
  EXPECT_EQ(QuotaBesideMount("0::/../outside", {"/"}), std::nullopt);
  EXPECT_EQ(QuotaBesideMount("4:cpu:/pod", {"/"}), std::nullopt);
}

TEST(CpuQuota, EscapesInAMountsPathsAreUndone) {
  EXPECT_EQ(QuotaWith({{"/proc/self/mountinfo", R"(31 22 0:26 /a\134x2db /my\040groups\134040 rw - cgroup2 none rw)"},
                       {"/proc/self/cgroup", R"(0::/a\x2db/app)"},
                       {R"(/my groups\040/app/cpu.max)", "3000 1000"}}),
            3);
}

TEST(CpuQuota, MissingOrDamagedFilesSetNoLimit) {
  EXPECT_EQ(QuotaWith({}), std::nullopt);
  EXPECT_EQ(QuotaWith({{"/proc/self/mountinfo", "- cgroup2"}, {"/proc/self/cgroup", "::"}}), std::nullopt);
  for (const char* damaged : {"", "200000", "200000 0", "two cpus"})
    EXPECT_EQ(QuotaV2(damaged), std::nullopt) << damaged;
}

}  // namespace
}  // namespace aicpu
