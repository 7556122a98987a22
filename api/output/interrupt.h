// Ctrl-C and its kin end the program at once, and leave no temporary file behind.
#pragma once

#include <csignal>
#include <string>

namespace cubesim {

// Also makes a closed pipe and a file past its size limit into errors of write(), where they can be explained.
void handle_signals();

// Holds signals back for its lifetime, around steps that must not be cut in two.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  sigset_t earlier_{};
};

// The path, a file or an empty folder, is removed if a signal ends the program. Later paths go first. Signals must have
// been held back since before it was made.
void remove_on_interrupt(const std::string& path, const Uninterrupted& held);

}  // namespace cubesim
