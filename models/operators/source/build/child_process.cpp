#include "models/operators/source/build/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <system_error>

#include "ascendc/include/cubesim/wire.h"
#include "models/base/interruption.h"

namespace cubesim::ascendc {
namespace {

constexpr std::chrono::milliseconds kWatchPeriod{20};
constexpr std::chrono::milliseconds kTimeForLastWords{500};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

void set_limit(int resource, rlim_t value) {
  const rlimit limit{value, value};
  setrlimit(static_cast<decltype(RLIMIT_AS)>(resource), &limit);
}

// Between fork and exec, so it must not allocate.
void detach_and_connect(int channel, int output) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  channel = fcntl(channel, F_DUPFD_CLOEXEC, wire::kChannel + 1);
  output = fcntl(output, F_DUPFD_CLOEXEC, wire::kChannel + 1);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(channel, wire::kChannel);
}

std::int64_t resident_mib(pid_t pid) {
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE) >> 20;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> words, const std::filesystem::path& folder, Role role) {
  // The first of two equal names counts.
  std::vector<std::string> settings{"TMPDIR=" + folder.string(), "LC_ALL=C"};
  for (char** setting = environ; *setting != nullptr; ++setting) settings.emplace_back(*setting);
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> environment = pointers_to(settings);

  std::array<int, 2> channel{-1, -1};
  std::array<int, 2> output{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel.data()) == 0 && pipe2(output.data(), O_CLOEXEC) == 0)
    pid_ = fork();
  if (pid_ == 0) {
    const auto most_bytes = static_cast<rlim_t>(most_mib_) << 20;
    detach_and_connect(channel[1], output[1]);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, static_cast<rlim_t>(2 + allowed_.count() / 500));  // For what outlives cubesim.
    set_limit(RLIMIT_FSIZE, most_bytes);
    if (role == Role::kCompiler) set_limit(RLIMIT_AS, most_bytes);  // A program maps far more GM than it touches.
    if (chdir(folder.c_str()) == 0) execvpe(arguments.front(), arguments.data(), environment.data());
    _exit(Ending::kNotStarted);
  }
  const std::string problem = std::generic_category().message(errno);
  for (const int end : {channel[1], output[1], pid_ < 0 ? channel[0] : -1, pid_ < 0 ? output[0] : -1}) close(end);
  if (pid_ < 0) throw InputError({}, "source", "cannot start a process: " + problem, "Close other programs");
  setpgid(pid_, pid_);
  channel_ = channel[0];
  output_ = output[0];
}

ChildProcess::~ChildProcess() {
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  close(channel_);
  close(output_);
}

// It stays a zombie until the destructor, so that its number cannot pass to another process.
void ChildProcess::watch() {
  stop_if_interrupted();
  siginfo_t state{};
  if (has_ended_ || waitid(P_PID, pid_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0) {
    if (!std::exchange(has_ended_, true))
      (state.si_code == CLD_EXITED ? ending_.status : ending_.signal) = state.si_status;
    kill(-pid_, SIGKILL);
    return;
  }
  const Clock::time_point now = Clock::now();
  if (now < next_watch_) return;
  next_watch_ = now + kWatchPeriod;
  if (ending_.exceeded) {
    if (now > deadline_) kill(-pid_, SIGKILL);
  } else if (now > deadline_ || resident_mib(pid_) > most_mib_) {
    ending_.exceeded = now > deadline_ ? Limit::kSourceSeconds : Limit::kSourceMib;
    deadline_ = now + kTimeForLastWords;
    kill(-pid_, SIGTERM);
  }
}

bool ChildProcess::read_output() {
  constexpr std::size_t kKept = 1 << 16;
  std::string& text = ending_.output;
  const std::size_t before = text.size();
  text.resize(before + kKept);
  const ssize_t count = ::read(output_, text.data() + before, kKept);
  text.resize(before + std::max<ssize_t>(0, count));
  if (text.size() > 4 * kKept) text.erase(2 * kKept, text.size() - 3 * kKept);
  if (count == 0) close(std::exchange(output_, -1));
  return count > 0;
}

// False once it has ended and nothing is left to read.
bool ChildProcess::await_channel() {
  while (true) {
    watch();
    std::array<pollfd, 2> ends{{{channel_, POLLIN, 0}, {output_, POLLIN, 0}}};
    const int patience = has_ended_ ? 0 : channel_ < 0 ? 1 : static_cast<int>(kWatchPeriod.count());
    const int ready = poll(ends.data(), ends.size(), patience);
    const bool has_printed = ends[1].revents != 0 && read_output();
    if (ends[0].revents != 0) return true;
    if (has_ended_ && ready >= 0 && (!has_printed || Clock::now() > deadline_)) return false;
  }
}

std::size_t ChildProcess::read(std::span<char> room) {
  while (await_channel()) {
    const ssize_t count = ::read(channel_, room.data(), room.size());
    if (count > 0) return count;
    if (count == 0 || errno != EINTR) close(std::exchange(channel_, -1));
  }
  return 0;
}

void ChildProcess::write(const void* bytes, std::size_t size) const {
  send(channel_, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void ChildProcess::hurry(bool is_hurried) {
  if (ending_.exceeded) return;
  ending_.was_hurried = is_hurried;
  deadline_ = is_hurried ? std::min(start_ + allowed_, Clock::now() + allowed_ / 10) : start_ + allowed_;
}

Ending ChildProcess::finish() {
  for (std::array<char, 4096> unwanted{}; read(unwanted) > 0;) {
  }
  return ending_;
}

}  // namespace cubesim::ascendc
