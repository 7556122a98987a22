#include "sim/checks/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim::checks {
namespace {

constexpr std::size_t kLinesListed = 8;
constexpr std::size_t kLongestQuote = 100;

std::string source_line(const SourceText& source, int line) {
  std::string_view rest = source.text;
  for (int at = std::max(source.start.line, 1); at < line && !rest.empty(); ++at) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  rest = rest.substr(0, rest.find_first_of("#\n"));
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  rest = rest.substr(0, rest.find_last_not_of(" \t") + 1);
  return printable(rest.substr(0, kLongestQuote)) + (rest.size() > kLongestQuote ? "..." : "");
}

std::string call_text(const Steps& steps, const Step& step) {
  if (steps.source != nullptr) return source_line(*steps.source, step.line);
  const bool is_flag = step.role == Role::kSet || step.role == Role::kWait;
  return std::string(steps.calls[step.call]) + (is_flag ? "(" + flag_text(step) + ")" : "");
}

StepId number_in_program(const Steps& steps, StepId id) {
  return id - steps.core_starts[static_cast<std::size_t>(steps[id].core)] + 1;
}

}  // namespace

std::string core_text(const CoreId& core) {
  return fmt::format("{} {}", core.kind == CoreKind::kAic ? "AIC" : "AIV", core.index);
}

std::string flag_text(const Step& step) {
  const bool sets = step.role == Role::kSet;
  return fmt::format("{}_{}, {}", name_of(sets ? step.pipe : step.peer), name_of(sets ? step.peer : step.pipe),
                     step.id);
}

std::string times_text(std::size_t count) { return count == 1 ? "once" : fmt::format("{} times", count); }

Location place_of(const Steps& steps, int line) {
  return {steps.source != nullptr ? steps.source->start.file : "", line};
}

std::string heading(const Steps& steps, int line) {
  const std::string file = place_of(steps, line).file;
  if (!file.empty()) return fmt::format("{}:{}: ", file, line);
  return line > 0 ? fmt::format("line {}: ", line) : "";
}

std::string line_text(const Steps& steps, StepId id) { return lines_text(steps, std::span(&id, 1)); }

std::string lines_text(const Steps& steps, std::span<const StepId> ids) {
  const bool has_lines = steps[ids.front()].line > 0;
  std::set<std::int64_t> numbers;
  for (const StepId id : ids) numbers.insert(has_lines ? std::int64_t{steps[id].line} : number_in_program(steps, id));
  std::vector<std::string> words;
  for (const std::int64_t number : numbers) {
    if (words.size() < kLinesListed) words.push_back(std::to_string(number));
  }
  if (numbers.size() > kLinesListed) words.push_back(fmt::format("{} more", numbers.size() - kLinesListed));
  return fmt::format("{}{} {}", has_lines ? "line" : "instruction", numbers.size() > 1 ? "s" : "",
                     listed({words.begin(), words.end()}, "and"));
}

std::string step_row(const Steps& steps, StepId id) {
  const Step& step = steps[id];
  return fmt::format("\n  {:<9} {:<12} {}", line_text(steps, id),
                     fmt::format("{} {}", core_text(steps.core(step.core)), name_of(step.pipe)),
                     call_text(steps, step));
}

}  // namespace cubesim::checks
