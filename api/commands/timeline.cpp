#include "api/commands/timeline.h"

#include <algorithm>
#include <cmath>

#include "models/input/limits.h"
#include "models/input/numbers.h"
#include "models/input/text.h"
#include "models/input/value_list.h"

namespace cubesim {
namespace {

void read_trace_window(const std::string& text, TimelineScope& scope) {
  const std::size_t colon = text.find(':');
  const std::string from_text = text.substr(0, colon);
  const std::string to_text = colon == std::string::npos ? "" : text.substr(colon + 1);
  const std::optional<double> from = from_text.empty() ? 0 : parse_number(from_text);
  const std::optional<double> to = parse_number(to_text);
  if (colon == std::string::npos || !from || *from < 0 || (!to_text.empty() && to.value_or(0) <= *from)) {
    refuse_option("trace-window", in_quotes(text) + " is not a window", "Write FROM:TO in microseconds, such as 10:25");
  }
  scope.from = {*from};
  if (to) scope.to = Microseconds{*to};
}

std::vector<int> read_trace_cores(const std::string& text) {
  const auto is_index = [](const std::optional<double>& value) {
    return value && *value >= 0 && *value == std::floor(*value) &&
           *value < static_cast<double>(limit_value(Limit::kCores));
  };
  std::vector<int> cores;
  for (const std::string& part : split_value_list(text)) {
    const std::size_t dash = part.find('-');
    const std::optional<double> first = parse_number(part.substr(0, dash));
    const std::optional<double> last = dash == std::string::npos ? first : parse_number(part.substr(dash + 1));
    if (!is_index(first) || !is_index(last) || first > last) {
      refuse_option("trace-cores", in_quotes(part) + " is not a core or a range of cores",
                    "Write a list such as 0,4-7");
    }
    for (int core = static_cast<int>(*first); core <= static_cast<int>(*last); ++core) {
      if (std::ranges::count(cores, core) == 0) cores.push_back(core);
    }
  }
  return cores;
}

}  // namespace

TimelineScope chosen_timeline(const Options& options, TimelineScope usual) {
  if (const auto window = options.value("trace-window")) read_trace_window(*window, usual);
  if (const auto cores = options.value("trace-cores")) usual.groups = read_trace_cores(*cores);
  constexpr std::int64_t kMostEvents = 1'000'000'000;
  usual.event_limit = options.integer("trace-limit", 1, kMostEvents).value_or(usual.event_limit);
  return usual;
}

}  // namespace cubesim
