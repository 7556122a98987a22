// Finds an expression in the core and the loop variables that gives a number's value in every round.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace cubesim::kernel {

struct Counter {
  std::string name;  // Safe to use as a factor. It runs from 0.
  std::size_t rounds = 0;
};

using Series = std::vector<std::int64_t>;

class FormulaFinder {
 public:
  // `values` has one for each combination of the counters, the last counter running fastest. What follows no rule is
  // looked up in a list.
  std::string find(const std::vector<Counter>& counters, const Series& values);

  [[nodiscard]] std::string list_declarations() const;

 private:
  struct Polynomial {
    std::int64_t constant = 0;
    std::vector<std::pair<std::int64_t, std::string>> terms;  // Coefficients and factors.

    [[nodiscard]] std::string text() const;
  };

  // These add what `values` differ by from their first. `cuts` is how often the counter has been cut into digits.
  void add_series(Polynomial& sum, const std::string& counter, const Series& values, int cuts = 0);
  bool add_digits(Polynomial& sum, const std::string& counter, const Series& values, std::size_t radix, int cuts);
  static bool add_rotation(Polynomial& sum, const std::vector<Counter>& counters, const Series& values);
  void add_entangled(Polynomial& sum, const std::vector<Counter>& counters, const Series& values);

  std::map<Series, std::size_t> lists_;
};

}  // namespace cubesim::kernel
