// One forked process of a pool, as its parent sees it.
#pragma once

#include <sys/types.h>

#include "sim/studies/worker_pool.h"

namespace cubesim {

class Worker {
 public:
  explicit Worker(const Job& job);  // Throws std::system_error when the system refuses another process.
  ~Worker();                        // Kills the process.
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void start(std::size_t index);
  JobOutcome finish();  // Blocks until the job has ended, which is when channel() becomes readable.

  [[nodiscard]] bool busy() const { return busy_; }
  [[nodiscard]] bool alive() const { return process_ > 0; }
  [[nodiscard]] int channel() const { return channel_; }
  [[nodiscard]] std::size_t job_index() const { return job_index_; }

 private:
  int end_process();  // Returns the status from waitpid().

  pid_t process_ = 0;
  int channel_ = -1;
  bool busy_ = false;
  std::size_t job_index_ = 0;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace cubesim
