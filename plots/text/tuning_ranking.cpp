#include "plots/text/tuning_ranking.h"

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <vector>

#include "plots/figures.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

bool ties_with(const Result& one, const Result& against) {
  return std::abs(gain_over(against, one)) <= difference_noise(one, against);
}

std::string standing(const Result& one, const Result& against, const char* name) {
  if (ties_with(one, against))
    return fmt::format("ties with {} (the noise is {})", name, percent_text(difference_noise(one, against)));
  const double saved = gain_over(against, one);
  return fmt::format("takes {} {} time than {}", percent_text(std::abs(saved)), saved > 0 ? "less" : "more", name);
}

}  // namespace

std::vector<RankingRow> ranking_rows(const Tuning& tuning) {
  const Result& given = tuning.baseline.result;
  std::vector<RankingRow> rows;
  const auto add = [&](const std::string& rank, const TunedKernel& kernel) {
    const Result& result = kernel.result;
    const std::string gain = change_text(gain_over(given, result)) + (ties_with(result, given) ? " tie" : "");
    rows.push_back({rank, to_text(result.duration()), result.duration() == given.duration() ? "" : gain,
                    result.summary.bound, kernel.label});
  };
  for (const TunedKernel& kernel : tuning.best) {
    const bool ties = !rows.empty() && ties_with(tuning.best.front().result, kernel.result);
    add(ties ? "=1" : std::to_string(rows.size() + 1), kernel);
  }
  add("given", tuning.baseline);
  const std::optional<Measured>& measured = given.scenario.measured;
  if (measured && measured->figures.contains("task_duration_us")) {
    const Microseconds time{measured->figures.at("task_duration_us")};
    rows.push_back(
        {"measured", to_text(time), "", "",
         "the given kernel on silicon; the model is off by " + change_text(ratio(given.duration(), time) - 1)});
  }
  if (tuning.library) add("library", *tuning.library);
  return rows;
}

std::string standing_sentences(const Tuning& tuning) {
  const Result& first = tuning.best.front().result;
  const Result& given = tuning.baseline.result;
  const bool is_as_given = first.duration() == given.duration();
  std::string text = is_as_given ? "No kernel that was tried is faster than the one given."
                                 : "The first " + standing(first, given, "the given kernel") + ".";
  if (tuning.library) {
    const Result& library = tuning.library->result;
    text += " The given kernel " + standing(given, library, "the vendor's library") + ".";
    if (!is_as_given) text += " The first " + standing(first, library, "the vendor's library") + ".";
  }
  if (tuning.best.size() > 1 && ties_with(first, tuning.best[1].result))
    text += " Those marked =1 tie with the first: time them on a device.";
  return text;
}

}  // namespace cubesim
