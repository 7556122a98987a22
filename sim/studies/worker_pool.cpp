#include "sim/studies/worker_pool.h"

#include <poll.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <list>
#include <numeric>
#include <system_error>

#include "models/base/interruption.h"
#include "sim/studies/worker.h"

namespace cubesim {
namespace {

class WorkerPool {
 public:
  WorkerPool(std::size_t count, const Job& job, const JobFinished& finished, const PoolOptions& options)
      : order_(count),
        job_(job),
        finished_(finished),
        options_(options),
        most_workers_(static_cast<std::size_t>(options.workers > 0 ? options.workers : available_cores())) {
    std::iota(order_.begin(), order_.end(), 0);
    if (options.costs.size() == count) {
      std::ranges::stable_sort(order_, std::greater<>(), [&](std::size_t index) { return options.costs[index]; });
    }
  }

  void run() {
    while (milliseconds_to_wait() != 0) {
      start_jobs();
      if (std::ranges::none_of(workers_, &Worker::busy)) return;
      collect_outcomes();
    }
  }

 private:
  // Short, so that an interruption is noticed.
  [[nodiscard]] int milliseconds_to_wait() const {
    constexpr int kLongestWait = 50;
    if (!options_.deadline) return kLongestWait;
    const std::chrono::duration<double, std::milli> left = *options_.deadline - std::chrono::steady_clock::now();
    return static_cast<int>(std::clamp(std::ceil(left.count()), 0.0, double{kLongestWait}));
  }

  Worker* idle_worker() {
    if (const auto idle = std::ranges::find(workers_, false, &Worker::busy); idle != workers_.end()) return &*idle;
    if (workers_.size() >= most_workers_) return nullptr;
    try {
      return &workers_.emplace_back(job_);
    } catch (const std::system_error&) {
      if (workers_.empty()) throw;
      most_workers_ = workers_.size();  // The system's limit on processes or files: carry on with those there are.
      return nullptr;
    }
  }

  void start_jobs() {
    while (next_ < order_.size()) {
      Worker* worker = idle_worker();
      if (worker == nullptr) return;
      const std::size_t index = order_[next_++];
      if (!options_.wanted || options_.wanted(index)) {
        worker->start(index);
      } else {
        count_one();
      }
    }
  }

  void collect_outcomes() {
    std::vector<pollfd> channels;
    for (const Worker& worker : workers_) channels.push_back({worker.busy() ? worker.channel() : -1, POLLIN, 0});
    if (poll(channels.data(), channels.size(), milliseconds_to_wait()) < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for the workers");
    }
    stop_if_interrupted();
    auto channel = channels.begin();
    for (Worker& worker : workers_) {
      if ((channel++)->revents == 0) continue;
      const std::size_t index = worker.job_index();
      finished_(index, worker.finish());
      count_one();
    }
    workers_.remove_if([](const Worker& worker) { return !worker.alive(); });
  }

  void count_one() {
    ++done_;
    if (options_.progress) options_.progress(done_, order_.size());
  }

  std::vector<std::size_t> order_;
  const Job& job_;
  const JobFinished& finished_;
  const PoolOptions& options_;
  std::size_t most_workers_;
  std::list<Worker> workers_;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
};

}  // namespace

void run_jobs(std::size_t count, const Job& job, const JobFinished& finished, const PoolOptions& options) {
  WorkerPool(count, job, finished, options).run();
}

std::vector<JobOutcome> run_jobs(std::size_t count, const Job& job, const PoolOptions& options) {
  std::vector<JobOutcome> outcomes(count);
  const JobFinished keep = [&](std::size_t index, JobOutcome outcome) { outcomes[index] = std::move(outcome); };
  run_jobs(count, job, keep, options);
  return outcomes;
}

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::max(1, CPU_COUNT(&cores)) : 1;
}

}  // namespace cubesim
