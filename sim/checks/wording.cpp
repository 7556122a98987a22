#include "sim/checks/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "models/input/spelling.h"
#include "models/input/text.h"

namespace cubesim::checks {
namespace {

constexpr std::size_t kLinesListed = 8;
constexpr std::size_t kLongestQuote = 100;

std::string source_line(const SourceText& source, int line) {
  const std::string_view rest = source.code_of(line);
  return printable(rest.substr(0, kLongestQuote)) + (rest.size() > kLongestQuote ? "..." : "");
}

std::string call_text(const Steps& steps, const Step& step) {
  if (steps.source != nullptr && step.line > 0) return source_line(*steps.source, step.line);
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

std::string spelt(const Steps& steps, std::string_view call) {
  if (!steps.is_ascend_c()) return std::string(call);
  std::string name;
  for (std::size_t at = 0; at < call.size(); ++at) {
    if (call[at] != '_') name += at == 0 || call[at - 1] == '_' ? static_cast<char>(std::toupper(call[at])) : call[at];
  }
  return name;
}

std::string flag_call(const Steps& steps, std::string_view call, const Step& flag) {
  const std::string arguments = flag_text(flag);
  if (!steps.is_ascend_c()) return fmt::format("{}({})", call, arguments);
  return fmt::format("{}<HardEvent::{}>({})", spelt(steps, call), arguments.substr(0, arguments.find(',')), flag.id);
}

Location place_of(const Steps& steps, int line) {
  return steps.source != nullptr ? steps.source->place_of(line) : Location{"", line};
}

std::string heading(const Steps& steps, int line) {
  const Location place = place_of(steps, line);
  if (!place.file.empty()) return line > 0 ? fmt::format("{}:{}: ", place.file, place.line) : place.file + ": ";
  return line > 0 ? fmt::format("line {}: ", line) : "";
}

std::string line_text(const Steps& steps, StepId id) { return lines_text(steps, std::span(&id, 1)); }

std::string lines_text(const Steps& steps, std::span<const StepId> ids) {
  const bool has_lines = steps[ids.front()].line > 0;
  std::set<std::pair<std::string, std::int64_t>> numbers;  // With their file, if it is not the main one.
  for (const StepId id : ids) {
    const Location place = place_of(steps, steps[id].line);
    numbers.emplace(place.file == place_of(steps, 0).file ? "" : " of " + place.file,
                    has_lines ? std::int64_t{place.line} : number_in_program(steps, id));
  }
  std::vector<std::string> words;
  for (const auto& [file, number] : numbers) {
    if (words.size() < kLinesListed) words.push_back(std::to_string(number) + file);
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
