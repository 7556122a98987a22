// A command's options, whether a command line or a call of the library gave them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubesim {

// Options are named without their dashes. Everything here throws InputError for a bad value.
class Options {
 public:
  void add(const std::string& option, const std::string& value) { values_[option].push_back(value); }

  [[nodiscard]] bool has(std::string_view option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view option) const;  // In the order given.
  [[nodiscard]] std::optional<double> number(std::string_view option, double low, double high) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view option, std::int64_t low, std::int64_t high) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

[[noreturn]] void refuse_option(std::string_view option, const std::string& problem, const std::string& remedy);

int worker_count(const Options& options);  // By --jobs; 0 for one on each core.

// Where a command says what is not part of its result.
struct Remarks {
  std::function<void(std::string_view)> note;
  std::function<void(std::string_view)> warning;
};

}  // namespace cubesim
