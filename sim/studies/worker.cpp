#include "sim/studies/worker.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

#include "models/base/errors.h"

namespace cubesim {
namespace {

struct ReplyHeader {
  std::size_t status = 0;
  std::size_t size = 0;
};

// Repeats send() or recv() until all is moved. False when the other side is gone.
template <typename Transfer>
bool transfer_all(std::size_t size, Transfer transfer) {
  for (std::size_t moved = 0; moved < size;) {
    const ssize_t more = transfer(moved, size - moved);
    if (more < 0 && errno == EINTR) continue;
    if (more <= 0) return false;
    moved += static_cast<std::size_t>(more);
  }
  return true;
}

bool send_all(int channel, const void* data, std::size_t size) {
  return transfer_all(size, [&](std::size_t offset, std::size_t left) {
    return send(channel, static_cast<const char*>(data) + offset, left, MSG_NOSIGNAL);
  });
}

bool receive_all(int channel, void* data, std::size_t size) {
  return transfer_all(size, [&](std::size_t offset, std::size_t left) {
    return recv(channel, static_cast<char*>(data) + offset, left, 0);
  });
}

std::pair<JobOutcome::Status, std::string> attempt_job(const Job& job, std::size_t index) {
  try {
    return {JobOutcome::Status::kDone, job(index)};
  } catch (const InputError& error) {
    return {JobOutcome::Status::kRefused, error.reason()};
  } catch (const KernelFault& fault) {
    return {JobOutcome::Status::kFaulted, fault.what()};
  } catch (const std::bad_alloc&) {
    return {JobOutcome::Status::kDied, "The worker ran out of memory."};
  } catch (const std::exception& error) {
    return {JobOutcome::Status::kDied, std::string("The worker failed: ") + error.what() + "."};
  }
}

// Leaves by _exit(), so that the parent's buffers are not written twice and its temporary files stay.
[[noreturn]] void serve_jobs(const Job& job, int channel, pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, SIG_DFL) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  std::size_t index = 0;
  while (receive_all(channel, &index, sizeof index)) {
    const auto [status, text] = attempt_job(job, index);
    const ReplyHeader header{static_cast<std::size_t>(status), text.size()};
    if (!send_all(channel, &header, sizeof header) || !send_all(channel, text.data(), text.size())) break;
    if (status == JobOutcome::Status::kDied) break;
  }
  _exit(0);
}

std::string worker_death_text(int status) {
  if (WIFSIGNALED(status)) return std::string("The worker died: ") + strsignal(WTERMSIG(status)) + ".";
  return "The worker ended with status " + std::to_string(WEXITSTATUS(status)) + ".";
}

}  // namespace

Worker::Worker(const Job& job) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  std::fflush(nullptr);  // SimGrid flushes when it starts, and the worker would write what is buffered once more.
  const pid_t parent = getpid();
  process_ = fork();
  const int error = errno;
  if (process_ == 0) {
    close(ends[0]);
    serve_jobs(job, ends[1], parent);
  }
  close(ends[1]);
  channel_ = ends[0];
  if (process_ < 0) {
    close(channel_);
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
}

Worker::~Worker() {
  if (alive()) end_process();
  close(channel_);
}

void Worker::start(std::size_t index) {
  busy_ = true;
  job_index_ = index;
  started_ = std::chrono::steady_clock::now();
  send_all(channel_, &index, sizeof index);  // A worker that is gone shows in finish().
}

JobOutcome Worker::finish() {
  busy_ = false;
  JobOutcome outcome;
  ReplyHeader header;
  bool replied = receive_all(channel_, &header, sizeof header);
  if (replied) {
    outcome.status = static_cast<JobOutcome::Status>(header.status);
    std::string& text = outcome.done() ? outcome.bytes : outcome.reason;
    text.resize(header.size);
    replied = receive_all(channel_, text.data(), text.size());
  }
  if (!replied) {
    outcome = {.status = JobOutcome::Status::kDied, .reason = worker_death_text(end_process())};
  } else if (outcome.status == JobOutcome::Status::kDied) {
    end_process();  // Its engine may have been left in the middle of a run.
  }
  outcome.took = std::chrono::steady_clock::now() - started_;
  return outcome;
}

int Worker::end_process() {
  kill(process_, SIGKILL);
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

}  // namespace cubesim
