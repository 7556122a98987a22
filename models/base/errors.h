// The ways in which a run can end without a result.
#pragma once

#include <stdexcept>
#include <string>

namespace cubesim {

struct Location {
  std::string file;  // Or the flag that gave the value, such as "--set". Empty for values built in code.
  int line = 0;      // From 1; 0 when unknown.
  int column = 0;
};

// Bad input or usage: exit status 2. what() reads "file:line: key: problem. Remedy."
class InputError : public std::runtime_error {
 public:
  // `problem` and `remedy` come without a final full stop. `key` and `remedy` may be empty.
  InputError(const Location& where, const std::string& key, const std::string& problem, const std::string& remedy);

  // The message without its location, for a row of a table.
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  std::string reason_;
};

// The simulated kernel is wrong (a deadlock, a race, an access out of bounds): exit status 1.
class KernelFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A program that links cubesim asked for the call to end.
class Interrupted : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

}  // namespace cubesim
