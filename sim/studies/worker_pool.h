// Independent jobs on forked worker processes, since SimGrid allows one engine in a process.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cubesim {

struct JobOutcome {
  enum class Status : std::uint8_t {
    kNotRun,   // The deadline came first.
    kDone,     // `bytes` is what the job returned.
    kRefused,  // It threw InputError.
    kFaulted,  // It threw KernelFault.
    kDied,     // It threw something else, or its process ended.
  };

  Status status = Status::kNotRun;
  std::string bytes;
  std::string reason;  // Why there are no bytes, without a file and line.
  std::chrono::duration<double> took{};

  [[nodiscard]] bool done() const { return status == Status::kDone; }
};

// Called in the parent with the number of things finished and their total.
using StudyProgress = std::function<void(std::size_t done, std::size_t total)>;
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

struct PoolOptions {
  int workers = 0;            // 0: one for each core that this process may use.
  std::vector<double> costs;  // One for each job, in any unit: the dearest start first. Empty: in the order of index.
  Deadline deadline;          // When it passes, running jobs are killed and no more start.
  StudyProgress progress;
  // Asked in the parent just before a job would start, so it can use the outcomes so far. False leaves it kNotRun.
  std::function<bool(std::size_t index)> wanted;
};

// Runs in a worker, which sees the parent's memory as it was at some time during the call. What it changes is lost.
using Job = std::function<std::string(std::size_t index)>;
using JobFinished = std::function<void(std::size_t index, JobOutcome outcome)>;

// Calls `finished` in the parent for each job that ran, in the order in which they end. A worker that dies costs one
// job. The workers end with the parent, and when a callback throws.
void run_jobs(std::size_t count, const Job& job, const JobFinished& finished, const PoolOptions& options = {});

// The same, returning every job's outcome by index.
std::vector<JobOutcome> run_jobs(std::size_t count, const Job& job, const PoolOptions& options = {});

int available_cores();

}  // namespace cubesim
