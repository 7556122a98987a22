// A command's words, parsed and checked against its options.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace cubesim {

// Options are named without their dashes. Everything here throws InputError for bad usage.
class Arguments {
 public:
  Arguments(const Command& command, const std::vector<std::string>& words);

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  [[nodiscard]] bool has(std::string_view option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> value(std::string_view option) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view option) const;  // In the order given.
  [[nodiscard]] std::optional<double> number(std::string_view option, double low, double high) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view option, std::int64_t low, std::int64_t high) const;

 private:
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

[[noreturn]] void refuse_option(std::string_view option, const std::string& problem, const std::string& remedy);

}  // namespace cubesim
