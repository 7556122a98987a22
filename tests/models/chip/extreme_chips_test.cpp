// Any chip inside the valid ranges runs, or is refused in words because the scenario does not fit it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "models/scenario/chip_reader.h"
#include "models/scenario/document.h"
#include "sim/simulate.h"

namespace cubesim {
namespace {

// Each parameter is, by chance, left alone or put at one end of its range.
std::string extreme_chip(std::mt19937& random) {
  std::string chip = random() % 2 == 0 ? "chip:\n  base: 910B1\n" : "chip:\n  base: 950PR\n";
  for (const Parameter& parameter : builtin_platform("910B1").all_parameters()) {
    const ParameterSpec& spec = *parameter.spec;
    if (spec.key == "aivs" || random() % 6 != 0) continue;
    chip += fmt::format("  {}: {}\n", spec.key, random() % 2 == 0 ? spec.valid.low : spec.valid.high);
  }
  return chip;
}

TEST(ExtremeChipsSlow, RunToFiniteFigures) {
  const std::array workloads{"matmul: {m: 200, n: 300, k: 400, bias: true}",
                             "matmul: {m: 256, n: 256, k: 64}\nschedule: {mode: kfc, epilogue: gelu}",
                             "copy: {unit: aiv, tensor: {shape: [64, 1000]}, tile: [2, 100], sharing: rotated}"};
  constexpr std::size_t kRounds = 150;
  std::mt19937 random(1);
  std::size_t ran = 0;
  for (std::size_t round = 0; round < kRounds; ++round) {
    const std::string text = extreme_chip(random) + workloads[round % workloads.size()];
    SCOPED_TRACE(text);
    try {
      const Result result = simulate(parse_scenario(text));
      EXPECT_GT(result.duration().count, 0);
      for (const Figure& figure : result.summary.figures) {
        EXPECT_TRUE(std::isfinite(figure.value) && figure.value >= 0) << figure.key << " " << figure.value;
      }
      ++ran;
    } catch (const InputError&) {
      continue;
    }
  }
  EXPECT_GT(ran, kRounds / 2);
}

}  // namespace
}  // namespace cubesim
