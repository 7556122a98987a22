// What goes to standard error while a command works: progress and warnings.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace cubesim {

// Silent for work that ends soon. On a terminal it is a bar that is wiped at the end; elsewhere, a line now and then.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // `done` runs from 0 to 1. Cheap enough to call often.
  void update(double done, std::string_view detail = {});

 private:
  using Clock = std::chrono::steady_clock;
  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_;
};

void print_error(std::string_view text);    // Of several lines, if need be.
void print_warning(std::string_view text);  // "warning: TEXT"
void print_note(std::string_view text);

}  // namespace cubesim
