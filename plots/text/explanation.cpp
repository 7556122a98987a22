#include "plots/text/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plots/figures.h"
#include "plots/text/safe_text.h"
#include "plots/text/step_rows.h"
#include "plots/text/verdict.h"
#include "plots/units_text.h"

namespace cubesim {
namespace {

// A part that moves against the whole is named too when it takes back much of the change.
std::string path_change(const Result& baseline, const Result& other, Cause cause) {
  const auto change = [&](Cause part) { return path_time(other, part) - path_time(baseline, part); };
  const auto from_to = [&](Cause part) {
    return fmt::format("from {} to {}", to_text(path_time(baseline, part)), to_text(path_time(other, part)));
  };
  const auto taken_back = [&](Cause part) { return -ratio(change(part), change(cause)); };
  const Cause opposite = std::ranges::max(kCauses, {}, taken_back);
  const bool falls = change(cause).count < 0;
  std::string text = fmt::format(" On the critical path, the time spent {} {} {}.", meaning_of(cause),
                                 falls ? "falls" : "rises", from_to(cause));
  if (taken_back(opposite) > 0.25) {
    text += fmt::format(" Some of that {} {} ({}).", falls ? "now goes to" : "used to go to", meaning_of(opposite),
                        from_to(opposite));
  }
  return text;
}

std::string traffic_change(const Result& baseline, const Result& other) {
  const auto asked = [](const Result& result) {
    return Bytes{std::llround(result.summary["gm_to_l1_bytes"] + result.summary["gm_to_ub_bytes"])};
  };
  std::string text = asked(baseline) == asked(other) ? fmt::format(" The cores load the same {}", to_text(asked(other)))
                                                     : fmt::format(" The cores load {} instead of {}",
                                                                   to_text(asked(other)), to_text(asked(baseline)));
  const Bytes before = baseline.counters.hbm_read;
  const Bytes after = other.counters.hbm_read;
  if (std::abs(ratio(after - before, std::max(before, after))) > 0.01) {
    text += fmt::format(", and HBM supplies {} instead of {}", to_text(after), to_text(before));
  }
  return asked(baseline) + asked(other) > 0_B ? text + '.' : "";
}

std::string doubtful_traits(const Result& one, const Result& other) {
  std::string text;
  for (const auto& [trait, error] : one.error_scale.of_traits) {
    if (other.error_scale.of_traits.contains(trait) || error < 2 * difference_noise(one, other)) continue;
    text += fmt::format(" This gain is uncertain: on measured kernels with and without {}, the model's is off by {}.",
                        trait, percent_text(error));
  }
  return text;
}

}  // namespace

std::string_view meaning_of(Cause cause) {
  return PerCause<std::string_view>{
      {"launching the task", "running scalar code", "loading from GM", "moving operands from L1 to L0", "multiplying",
       "storing results from L0C", "computing on the vector unit", "storing to GM", "waiting for HBM", "waiting for L2",
       "waiting for an address in use by another core", "passing messages", "passing flags"}}[cause];
}

std::string_view mechanism_of(Cause cause) {
  constexpr PerCause<std::string_view> kMechanisms{{
      "Every core that takes part has to be started, whatever it then computes. A short kernel gains from starting "
      "fewer cores, or from more work in each task.",
      "One scalar unit in each core works out addresses and issues every instruction. When that takes longer than the "
      "instructions do, the other pipes starve. Fewer, larger steps and a tiling known at compile time shorten it.",
      "Each core loads through its own port, which has a fixed width and is slower for short or unaligned rows. Larger "
      "tiles reuse more of what was loaded, so they load less, and a second buffer lets a load run while the cube "
      "works.",
      "Operands move from the core's L1 buffer to the cube's own buffers before each multiplication. Double buffering "
      "hides that move behind the multiplication before it.",
      "Multiplying is the useful work. It shrinks only with more cores, a more even split, or less padding in the "
      "tiles.",
      "A finished tile must leave the cube's result buffer before the next can use it, unless a second buffer or the "
      "unit flag lets the two overlap.",
      "The vector unit works on each tile after the cube. Its time is hidden only while the cube has another tile to "
      "do.",
      "Results leave a core through its own port, and the last of them has nothing to hide behind.",
      "Data that is not in the L2 cache comes from HBM, which is slower and which all cores share. An order of work "
      "that "
      "reuses data while it is still cached fetches less from there.",
      "All cores read through one L2 cache, and together they can ask for more than it delivers. Larger tiles ask for "
      "less.",
      "Several cores need the same data. When they ask for it at the same moment, one fetch goes to the slow HBM and "
      "all "
      "of them wait for it, so many cores together bring in one piece at a time. When they ask at different moments, "
      "each fetches a different piece, and later finds the others' pieces already in the fast L2 cache.",
      "With KFC, a vector core asks the cube core for each multiplication by writing a message to memory, which the "
      "cube "
      "core must notice, read and decode. That cost is paid for every message, however small the work.",
      "Pipes and cores hand work to one another with flags, and each hand-over takes a moment. Fewer, larger steps "
      "need "
      "fewer of them.",
  }};
  return kMechanisms[cause];
}

std::optional<Cause> cause_of_difference(const Result& baseline, const Result& other) {
  const double gain = gain_over(baseline, other);
  if (change_text(gain) == change_text(0)) return std::nullopt;
  const auto moved = [&](Cause cause) { return (path_time(baseline, cause) - path_time(other, cause)) * gain; };
  const Cause largest = std::ranges::max(kCauses, {}, moved);
  // A stalled pipe drags its own port time onto the critical path, so a stall that moves with it is the deeper cause.
  const Cause stall = std::ranges::max(std::array{Cause::kHbm, Cause::kL2, Cause::kAddressConflict}, {}, moved);
  return mover_of(largest) && moved(stall) > moved(largest) / 2 ? stall : largest;
}

std::string difference_sentences(const Result& baseline, const Result& other, std::string_view name) {
  const double noise = difference_noise(baseline, other);
  const double gain = gain_over(baseline, other);
  const std::optional<Cause> cause = cause_of_difference(baseline, other);
  if (!cause) return fmt::format("{} takes the same time as the baseline.", name);
  const std::string difference = fmt::format("{} {} time", percent_text(std::abs(gain)), gain > 0 ? "less" : "more");
  return (std::abs(gain) < noise ? fmt::format("{} ties with the baseline: it takes {}, and the model's noise is {}.",
                                               name, difference, percent_text(noise))
                                 : fmt::format("{} takes {} than the baseline.", name, difference)) +
         (baseline.list && other.list ? terminal_safe(step_change_sentence(*baseline.list, *other.list))
                                      : path_change(baseline, other, *cause)) +
         traffic_change(baseline, other) + doubtful_traits(baseline, other) + doubtful_traits(other, baseline);
}

}  // namespace cubesim
