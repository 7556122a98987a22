#include "api/commands/sweeping.h"

#include <algorithm>
#include <cmath>

#include "models/input/numbers.h"
#include "models/input/text.h"
#include "sim/studies/sweep/axis.h"

namespace cubesim {
namespace {

Shard shard_option(const Options& options) {
  constexpr double kMostShards = 1e9;
  const std::string text = options.value("shard").value_or("1/1");
  const std::size_t slash = text.find('/');
  const double number = parse_number(text.substr(0, slash)).value_or(0);
  const double count = slash == std::string::npos ? 0 : parse_number(text.substr(slash + 1)).value_or(0);
  if (number < 1 || number > count || count > kMostShards || number != std::floor(number) ||
      count != std::floor(count)) {
    refuse_option("shard", in_quotes(text) + " is not a shard", "Write I/N with I from 1 to N, as in 1/4");
  }
  return {static_cast<std::size_t>(number), static_cast<std::size_t>(count)};
}

}  // namespace

SweepPoints swept_points(const std::vector<ScenarioDocument>& documents, const Options& options) {
  return {documents, parse_axes(options.values("vary")), shard_option(options)};
}

bool ran_no_point(const Sweep& sweep) {
  return !sweep.rows.empty() &&
         std::ranges::none_of(sweep.rows, [](const SweepRow& row) { return row.run.summary.has_value(); });
}

void refuse_sweep(const Sweep& sweep) {
  const std::string& reason = sweep.rows.front().run.reason;
  throw InputError({}, "",
                   "no point of the sweep ran. The first: " + reason.substr(0, reason.find_last_not_of(".\n") + 1), "");
}

}  // namespace cubesim
