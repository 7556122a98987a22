#include <gmock/gmock.h>

#include <string>
#include <variant>
#include <vector>

#include "models/scenario/document.h"
#include "models/scenario/plan.h"
#include "tests/support/refusal.h"

namespace cubesim {
namespace {

TEST(Pitch, PaddedRowsLieThatFarApartAndNoMoreIsMoved) {
  const Plan planned =
      plan(parse_scenario("{chip: 910B1, matmul: {m: 32, n: 48, k: 100, batch: 2, a: {pitch: 128}, b: {transpose: "
                          "true, pitch: 256}, c: {pitch: 64}},"
                          " tiling: {cores: 1, single_core: [32, 48, 100], base: [32, 48, 112]}}"));
  std::vector<GmRegion> regions;
  CallbackSink sink([&](const Instruction& instruction, int /*line*/) {
    if (const auto* copy = std::get_if<CopyIn>(&instruction)) regions.push_back(copy->source);
    if (const auto* fixpipe = std::get_if<Fixpipe>(&instruction)) regions.push_back(fixpipe->target);
  });
  planned.workload.programs.at(0).program(sink);
  const std::vector<GmRegion> expected{{0, 32, 0_B, 200_B, 256_B},    {1, 48, 0_B, 200_B, 512_B},
                                       {2, 32, 0_B, 96_B, 128_B},     {0, 32, 8_KiB, 200_B, 256_B},
                                       {1, 48, 24_KiB, 200_B, 512_B}, {2, 32, 4_KiB, 96_B, 128_B}};
  EXPECT_TRUE(regions == expected);
  EXPECT_EQ(planned.workload.tensors.at(0).payload(), 2_B * 2 * 32 * 100);
}

TEST(Pitch, IsRefusedBelowARowsLengthAndForNz) {
  const auto refusal = [](const std::string& b) {
    return input_error_of([&] { plan(parse_scenario("{chip: 910B1, matmul: {m: 32, n: 48, k: 64, b: " + b + "}}")); });
  };
  EXPECT_THAT(refusal("{transpose: true, pitch: 50}"), testing::HasSubstr("Use at least 64"));
  EXPECT_THAT(refusal("{format: nz, pitch: 64}"), testing::HasSubstr("matmul.b.pitch"));
}

}  // namespace
}  // namespace cubesim
