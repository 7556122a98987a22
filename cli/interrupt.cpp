#include "cli/interrupt.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <forward_list>
#include <string_view>

namespace cubesim {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};

// Changed only while signals are held back, and never destroyed, so that the handler can always walk it.
std::forward_list<std::string>& paths_to_remove() {
  static auto* const paths = new std::forward_list<std::string>;
  return *paths;
}

void stop_on_signal(int signal) {
  for (const std::string& path : paths_to_remove()) {
    if (unlink(path.c_str()) != 0) rmdir(path.c_str());
  }
  constexpr std::string_view kMessage = "\ncubesim: interrupted.\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  constexpr int kSignalStatusBase = 128;
  _exit(kSignalStatusBase + signal);
}

void mask_stop_signals(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kStopSignals) sigaddset(&signals, signal);
  sigprocmask(how, &signals, nullptr);
}

}  // namespace

void handle_signals() {
  paths_to_remove();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : kStopSignals) {
    if (std::signal(signal, stop_on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
}

void remove_on_interrupt(const std::string& path) {
  const Uninterrupted held;
  paths_to_remove().push_front(path);
}

Uninterrupted::Uninterrupted() { mask_stop_signals(SIG_BLOCK); }
Uninterrupted::~Uninterrupted() { mask_stop_signals(SIG_UNBLOCK); }

}  // namespace cubesim
