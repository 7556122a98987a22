#include "sim/studies/worker_pool.h"

#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <set>

#include "models/base/errors.h"

namespace cubesim {
namespace {

using JobStatus = JobOutcome::Status;
using testing::ElementsAre;
using testing::HasSubstr;

bool has_no_children() { return waitpid(-1, nullptr, WNOHANG) < 0 && errno == ECHILD; }

std::string job_that_never_ends(std::size_t /*index*/) {
  while (true) pause();
}

std::vector<std::size_t> finishing_order(std::size_t count, const PoolOptions& options) {
  std::vector<std::size_t> order;
  const JobFinished note = [&](std::size_t index, const JobOutcome&) { order.push_back(index); };
  run_jobs(
      count, [](std::size_t) { return ""; }, note, options);
  return order;
}

TEST(WorkerPool, ReturnsEachJobsBytesByIndexHoweverLong) {
  const Job job = [](std::size_t index) { return std::string(index * 100'000, static_cast<char>(index)); };

  const std::vector<JobOutcome> outcomes = run_jobs(12, job, {.workers = 3});

  ASSERT_EQ(outcomes.size(), 12);
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    EXPECT_TRUE(outcomes[index].done() && outcomes[index].bytes == job(index)) << index;
  }
  EXPECT_TRUE(has_no_children());
}

TEST(WorkerPool, UsesAsManyProcessesAsAsked) {
  std::set<std::string> processes;
  for (const JobOutcome& outcome : run_jobs(9, [](std::size_t) { return std::to_string(getpid()); }, {.workers = 3})) {
    processes.insert(outcome.bytes);
  }
  EXPECT_EQ(processes.size(), 3);
  EXPECT_FALSE(processes.contains(std::to_string(getpid())));
}

TEST(WorkerPool, AFailureOfAnyKindCostsOneJob) {
  const Job job = [](std::size_t index) -> std::string {
    if (index == 0) raise(SIGKILL);
    if (index == 1) _exit(3);
    if (index == 2) throw InputError({"file.yaml", 4}, "m", "too small", "Raise it");
    if (index == 3) throw KernelFault("deadlock");
    if (index == 4) throw std::bad_alloc();
    return "fine";
  };

  const std::vector<JobOutcome> outcomes = run_jobs(6, job, {.workers = 1});

  EXPECT_EQ(outcomes[0].status, JobStatus::kDied);
  EXPECT_THAT(outcomes[0].reason, HasSubstr("Killed"));
  EXPECT_THAT(outcomes[1].reason, HasSubstr("status 3"));
  EXPECT_EQ(outcomes[2].status, JobStatus::kRefused);
  EXPECT_EQ(outcomes[2].reason, "m: too small. Raise it.");
  EXPECT_EQ(outcomes[3].status, JobStatus::kFaulted);
  EXPECT_THAT(outcomes[4].reason, HasSubstr("out of memory"));
  EXPECT_EQ(outcomes[5].bytes, "fine");
}

TEST(WorkerPool, WhatTheParentHasBufferedIsWrittenOnce) {
  std::FILE* file = std::tmpfile();
  std::fputs("once", file);
  run_jobs(2, [](std::size_t) { return std::to_string(std::fflush(nullptr)); }, {.workers = 2});
  std::fseek(file, 0, SEEK_END);
  EXPECT_EQ(std::ftell(file), 4);
  std::fclose(file);
}

TEST(WorkerPool, StartsTheDearestJobsFirst) {
  EXPECT_THAT(finishing_order(4, {.workers = 1, .costs = {1, 7, 1, 9}}), ElementsAre(3, 1, 0, 2));
}

TEST(WorkerPool, SkipsUnwantedJobsButCountsThemAsProgress) {
  std::vector<std::size_t> counts;
  const PoolOptions options{
      .workers = 1,
      .progress = [&](std::size_t done, std::size_t total) { counts.push_back(10 * done + total); },
      .wanted = [](std::size_t index) { return index != 1; }};
  EXPECT_THAT(finishing_order(3, options), ElementsAre(0, 2));
  EXPECT_THAT(counts, ElementsAre(13, 23, 33));
}

TEST(WorkerPool, TheDeadlineEndsRunningJobs) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
  for (const JobOutcome& outcome : run_jobs(3, job_that_never_ends, {.workers = 2, .deadline = deadline})) {
    EXPECT_EQ(outcome.status, JobStatus::kNotRun);
  }
  EXPECT_TRUE(has_no_children());
}

TEST(WorkerPool, AThrowingCallbackLeavesNoWorker) {
  const Job job = [](std::size_t index) { return index == 0 ? "" : job_that_never_ends(index); };
  const JobFinished refuse = [](std::size_t, const JobOutcome&) { throw std::runtime_error("disk full"); };
  EXPECT_THROW(run_jobs(2, job, refuse, {.workers = 2}), std::runtime_error);
  EXPECT_TRUE(has_no_children());
}

TEST(WorkerPool, ABusyWorkerDiesWithItsParent) {
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);  // So that the orphan can be waited for here.
  std::array<int, 2> channel{};
  ASSERT_EQ(pipe(channel.data()), 0);
  const pid_t parent = fork();
  ASSERT_GE(parent, 0);
  if (parent == 0) {
    run_jobs(1, [&](std::size_t index) {
      const pid_t self = getpid();
      return write(channel[1], &self, sizeof self) > 0 ? job_that_never_ends(index) : "";
    });
    _exit(0);
  }
  pid_t worker = 0;
  ASSERT_GT(read(channel[0], &worker, sizeof worker), 0);

  kill(parent, SIGKILL);

  int status = 0;
  ASSERT_EQ(waitpid(parent, nullptr, 0), parent);
  ASSERT_EQ(waitpid(worker, &status, 0), worker);
  EXPECT_TRUE(WIFSIGNALED(status));
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  for (const int end : channel) close(end);
}

}  // namespace
}  // namespace cubesim
