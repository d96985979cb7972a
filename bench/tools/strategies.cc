// Checks the planners' cost models: it forces each strategy that offers itself for a case, and times it.
#include <map>

#include "ops/planning.h"
#include "tool.h"

namespace aicpu::bench {
namespace {

constexpr int kRounds = 4;
constexpr double kRoundSeconds = 2e-3;
constexpr double kFarBehind = 2;       // a strategy that takes this many times the best time is not timed again
constexpr double kColdSeconds = 2e-3;  // what a first run may lose to cold caches
constexpr double kCloseToBest = 1.25;
constexpr double kWorthKeeping = 1.3;

struct Candidate {
  std::string name;
  std::string threads = "?";
  double estimate = INFINITY;  // in seconds
  double seconds = INFINITY;
};

// The chosen strategy comes first. Of a strategy's several offers, a forced call takes the cheapest.
std::vector<Candidate> Candidates(const Call& call) {
  const std::string prefix = "streamed-", chosen = call.Strategy();  // the log adds the prefix to a strategy's name
  std::vector<Candidate> candidates = {{chosen.substr(chosen.rfind(prefix, 0) == 0 ? prefix.size() : 0)}};
  for (const std::string& line : call.Log()) {
    const std::string name = LogField(line, "candidate");
    if (name.empty()) continue;
    const Candidate offer = {name, LogField(line, "threads"), std::stod(LogField(line, "estimate")) * 1e-9};
    const auto known = std::find_if(candidates.begin(), candidates.end(), [&](auto& c) { return c.name == name; });
    if (known == candidates.end()) {
      candidates.push_back(offer);
    } else if (offer.estimate < known->estimate) {
      *known = offer;
    }
  }
  return candidates;
}

// Times the candidates in turn, and sorts them with the fastest first.
void Race(const Call& call, std::vector<Candidate>& candidates) {
  double best = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    for (Candidate& candidate : candidates) {
      if (round > 0 && candidate.seconds > kFarBehind * best) continue;
      lib_impl::ForceStrategy(&candidate == candidates.data() ? nullptr : candidate.name.c_str());
      const double seconds = call.Time(kRoundSeconds, AicpuRunOp, 2 * kFarBehind * best + kColdSeconds);
      candidate.seconds = std::min(candidate.seconds, seconds);
      best = std::min(best, seconds);
    }
  }
  lib_impl::ForceStrategy(nullptr);
  std::sort(candidates.begin(), candidates.end(), [](auto& a, auto& b) { return a.seconds < b.seconds; });
}

// A ratio of times, and the case that gave it.
using Finding = std::pair<double, std::string>;

struct Record {
  int offers = 0;
  int choices = 0;
  int sole_offers = 0;
  double log_errors = 0;  // the sum of log(time / estimate)
  Finding best_win;       // the fastest other strategy's time over this one's
};

}  // namespace

int RunTool(const Options& options) {
  std::vector<Finding> misses;  // the chosen strategy's time over the best one's, for each case
  std::map<std::string, Record> records;
  for (const Case& c : Select(options)) {
    const Call call(c);
    std::vector<Candidate> candidates = Candidates(call);
    const std::string chosen = candidates[0].name;
    Race(call, candidates);
    const auto taken =
        std::find_if(candidates.begin(), candidates.end(), [&](auto& one) { return one.name == chosen; });
    misses.emplace_back(taken->seconds / candidates[0].seconds, c.name);
    std::printf("%-22s %5.2fx  %s, best %s: %s\n", c.name.c_str(), misses.back().first, chosen.c_str(),
                candidates[0].name.c_str(), c.Describe().c_str());
    for (const Candidate& candidate : candidates) {
      if (!options.brief) {
        std::printf("    %-20s threads %-3s estimate %10.2f us  measured %10.2f us\n", candidate.name.c_str(),
                    candidate.threads.c_str(), candidate.estimate * 1e6, candidate.seconds * 1e6);
      }
      Record& record = records[c.op + " " + candidate.name];
      ++record.offers;
      record.choices += candidate.name == chosen ? 1 : 0;
      if (std::isfinite(candidate.estimate)) record.log_errors += std::log(candidate.seconds / candidate.estimate);
      record.sole_offers += candidates.size() == 1 ? 1 : 0;
      if (candidates.size() == 1) continue;
      const Candidate& rival = candidates[&candidate == candidates.data() ? 1 : 0];
      record.best_win = std::max(record.best_win, {rival.seconds / candidate.seconds, c.name});
    }
  }

  std::printf("\n%-30s %7s %7s %7s %14s %9s\n", "strategy", "offered", "alone", "chosen", "time/estimate", "best win");
  for (const auto& [name, record] : records) {
    const auto& [win, where] = record.best_win;
    std::printf("%-30s %7d %7d %7d %13.2fx %8.2fx  %s%s\n", name.c_str(), record.offers, record.sole_offers,
                record.choices, std::exp(record.log_errors / record.offers), win, where.c_str(),
                win < kWorthKeeping && record.sole_offers == 0 ? "  NO CLEAR WIN" : "");
  }
  std::sort(misses.rbegin(), misses.rend());
  const auto close = std::count_if(misses.begin(), misses.end(), [](auto& miss) { return miss.first <= kCloseToBest; });
  std::printf("\nAt %d threads, the chosen strategy is within %.2fx of the best on %.1f%% of %zu cases. The worst:\n",
              GetNumThreads(), kCloseToBest, 100.0 * close / misses.size(), misses.size());
  misses.resize(std::min<size_t>(misses.size(), 8));
  for (const auto& [ratio, where] : misses) std::printf("  %5.2fx  %s\n", ratio, where.c_str());
  return 0;
}

}  // namespace aicpu::bench
