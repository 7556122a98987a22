#include "cli/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "plots/text/safe_text.h"

namespace cubesim {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";
constexpr std::chrono::milliseconds kBarDelay{700};
constexpr std::chrono::milliseconds kBarInterval{100};
constexpr std::chrono::milliseconds kLogDelay{1'800};
constexpr std::chrono::milliseconds kLogInterval{10'000};

// A standard error that is closed or full is no reason to fail.
void write_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string time_left_text(double seconds) {
  constexpr double kMinute = 60;
  return seconds < 2 * kMinute ? fmt::format("{:.0f} s left", std::ceil(seconds))
                               : fmt::format("{:.0f} min left", seconds / kMinute);
}

// A line that wraps cannot be redrawn.
std::string cut_to_terminal(const std::string& line) {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return terminal_safe(line.substr(0, known ? size.ws_col - 1U : 79U));
}

void print_remark(std::string_view kind, std::string_view text) {
  write_to_stderr(fmt::format("{}{}: {}\n", isatty(STDERR_FILENO) != 0 ? kWipeLine : "", kind, terminal_safe(text)));
}

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(start_ + (on_terminal_ ? kBarDelay : kLogDelay)) {}

ProgressBar::~ProgressBar() {
  if (drawn_) write_to_stderr(kWipeLine);
}

void ProgressBar::update(double done, std::string_view detail) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + (on_terminal_ ? kBarInterval : kLogInterval);
  done = done > 0 ? std::min(done, 1.0) : 0.0;
  std::string status = fmt::format("{:.0f}%", 100 * done);
  if (done > 0)
    status += ", " + time_left_text(std::chrono::duration<double>(now - start_).count() * (1 - done) / done);
  if (!detail.empty()) status += fmt::format(", {}", detail);
  if (!on_terminal_) {
    print_remark(terminal_safe(label_), status);
    return;
  }
  constexpr int kBarWidth = 20;
  const std::string filled(static_cast<std::size_t>(done * kBarWidth), '#');
  write_to_stderr(std::string(kWipeLine) +
                  cut_to_terminal(fmt::format("{} [{:<{}}] {}", label_, filled, kBarWidth, status)));
  drawn_ = true;
}

void print_error(std::string_view text) {
  write_to_stderr(fmt::format("{}error: {}{}", isatty(STDERR_FILENO) != 0 ? kWipeLine : "", printable(text),
                              text.ends_with('\n') ? "" : "\n"));
}

void print_warning(std::string_view text) { print_remark("warning", text); }
void print_note(std::string_view text) { print_remark("note", text); }

}  // namespace cubesim
