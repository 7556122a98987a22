#include "sim/studies/sweep/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/base/errors.h"
#include "models/input/numbers.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/value_list.h"

namespace cubesim {
namespace {

constexpr double kMostRangeValues = 100'000;

[[noreturn]] void refuse_axis(const std::string& key, const std::string& problem, const std::string& remedy) {
  throw InputError({"--vary"}, printable(key), problem, remedy);
}

struct ValueRange {
  double from = 0;
  double to = 0;
  double step = 1;
  bool geometric = false;

  [[nodiscard]] double at(double index) const { return geometric ? from * std::pow(step, index) : from + step * index; }
  // Not finite, or below one, for a range that never arrives.
  [[nodiscard]] double size() const {
    constexpr double kRoundingSlack = 1e-9;
    return 1 + std::floor(kRoundingSlack + (geometric ? std::log(to / from) / std::log(step) : (to - from) / step));
  }
};

// Empty for a value that does not begin like a range, such as the path ../chip.yaml.
std::optional<ValueRange> parse_value_range(const std::string& key, std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::optional<double> from = dots == std::string_view::npos ? std::nullopt : parse_number(text.substr(0, dots));
  if (!from) return std::nullopt;
  const std::string_view rest = text.substr(dots + 2);
  const std::size_t colon = rest.find(':');
  std::string_view step_text = colon == std::string_view::npos ? "1" : rest.substr(colon + 1);
  const bool geometric = step_text.starts_with('x') || step_text.starts_with('X');
  if (geometric) step_text.remove_prefix(1);
  const std::optional<double> to = parse_number(rest.substr(0, colon));
  const std::optional<double> step = parse_number(step_text);
  if (!to || !step || rest.starts_with('.')) {
    refuse_axis(key, in_quotes(text) + " is not a range", "Write 1..8, 128..1024:128 or 128..8192:x2");
  }
  return ValueRange{*from, *to, *step, geometric};
}

void add_axis_values(SweepAxis& axis, const std::string& text) {
  if (text.empty()) refuse_axis(axis.key, "a value is missing", "Write KEY=V1,V2,... without an empty value");
  const std::optional<ValueRange> range = parse_value_range(axis.key, text);
  if (!range) return axis.values.push_back(text);
  const double size = range->size();
  if (!std::isfinite(size) || size < 1 || (range->geometric && range->step <= 0)) {
    refuse_axis(axis.key, "the range " + in_quotes(text) + " never reaches its end",
                "Swap its ends or change its step");
  }
  if (size + static_cast<double>(axis.values.size()) > kMostRangeValues) {
    refuse_axis(axis.key, fmt::format("the range {} gives over {} values", in_quotes(text), kMostRangeValues),
                "Give a step, as in 128..8192:128");
  }
  for (int index = 0; index < static_cast<int>(size); ++index) {
    axis.values.push_back(fmt::format("{:.14g}", range->at(index)));
  }
}

SweepAxis parse_axis(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    refuse_axis("", in_quotes(text) + " is not KEY=VALUES", "Write, for instance, chip.l2_mib=48,96,192");
  }
  SweepAxis axis{text.substr(0, equals)};
  for (const std::string& value : split_value_list(text.substr(equals + 1))) add_axis_values(axis, value);
  return axis;
}

}  // namespace

std::vector<SweepAxis> parse_axes(const std::vector<std::string>& texts) {
  std::vector<SweepAxis> axes;
  for (const std::string& text : texts) {
    SweepAxis axis = parse_axis(text);
    if (std::ranges::any_of(axes, [&](const SweepAxis& other) { return folded(other.key) == folded(axis.key); })) {
      refuse_axis(axis.key, "this key is varied twice", "Put all its values in one list");
    }
    axes.push_back(std::move(axis));
  }
  return axes;
}

}  // namespace cubesim
