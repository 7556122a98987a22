// The scenarios of a run that could not be simulated, while the others go on.
#pragma once

#include <functional>
#include <set>
#include <string>

namespace cubesim {

class Failures {
 public:
  // With one scenario, or none to spare, the first failure ends the command.
  explicit Failures(std::size_t scenarios = 1) : scenarios_(scenarios) {}

  // Does a step of one scenario, unless an earlier one failed. Reports an InputError or a KernelFault that it throws.
  void attempt(std::size_t scenario, const std::function<void()>& step);
  [[nodiscard]] bool has(std::size_t scenario) const { return failed_.contains(scenario); }
  [[nodiscard]] bool any() const { return !failed_.empty(); }
  // Throws what gives the right exit status, if any failed. `outcome` says what became of the outputs.
  void finish(const std::string& outcome) const;

 private:
  std::size_t scenarios_;
  std::set<std::size_t> failed_;
  bool input_was_bad_ = false;
};

}  // namespace cubesim
