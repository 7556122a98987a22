#include "api/output/interrupt.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <forward_list>
#include <string_view>

namespace cubesim {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};
constexpr std::array kHarmlessSignals{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};

pid_t main_process = 0;  // Workers inherit the handler, but the files are not theirs.

// Changed only while signals are held back, and never destroyed, so that the handler can always walk it.
std::forward_list<std::string>& paths_to_remove() {
  static auto* const paths = new std::forward_list<std::string>;
  return *paths;
}

void stop_on_signal(int signal) {
  if (getpid() == main_process) {
    for (const std::string& path : paths_to_remove()) {
      if (unlink(path.c_str()) != 0) rmdir(path.c_str());
    }
    if (std::ranges::count(kStopSignals, signal) > 0) {
      constexpr std::string_view kMessage = "\ncubesim: interrupted.\n";
      [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
      constexpr int kSignalStatusBase = 128;
      _exit(kSignalStatusBase + signal);
    }
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
}

}  // namespace

void handle_signals() {
  paths_to_remove();
  main_process = getpid();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action {};
    // One that nohup ignores or that a profiler handles stays so.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = stop_on_signal;
    sigfillset(&action.sa_mask);
    if (std::ranges::count(kHarmlessSignals, signal) == 0) sigaction(signal, &action, nullptr);
  }
}

void remove_on_interrupt(const std::string& path, const Uninterrupted& /*held*/) { paths_to_remove().push_front(path); }

Uninterrupted::Uninterrupted() {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &earlier_);
}

Uninterrupted::~Uninterrupted() { sigprocmask(SIG_SETMASK, &earlier_, nullptr); }

}  // namespace cubesim
