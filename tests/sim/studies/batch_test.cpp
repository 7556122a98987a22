#include "sim/studies/batch.h"

#include <gmock/gmock.h>

#include "models/scenario/document.h"
#include "sim/simulate.h"
#include "tests/support/outlines.h"

namespace cubesim {
namespace {

TEST(Outlines, ReadBackExactlyFromOneLine) {
  RunOutline outline = outline_with({{"task_duration_us", 0.1 + 0.2}, {"hbm_read_bytes", 1e15 + 1}});
  outline.warnings = {"two\nlines"};
  const std::string line = encode_outline(outline);

  const RunOutline read = decode_outline(line).value();

  EXPECT_EQ(line.find('\n'), std::string::npos);
  EXPECT_EQ(read.summary.value()["task_duration_us"], 0.1 + 0.2);
  EXPECT_EQ(read.summary.value()["hbm_read_bytes"], 1e15 + 1);
  EXPECT_EQ(read.warnings, outline.warnings);
}

TEST(Outlines, ALineCutShortAnywhereIsNoticed) {
  const std::string line = encode_outline(outline_with({{"task_duration_us", 12.5}}));
  for (std::size_t size = 0; size < line.size(); ++size) EXPECT_FALSE(decode_outline(line.substr(0, size))) << size;
}

TEST(Batch, WorkersGiveWhatThisProcessGivesEvenAfterItHasSimulated) {
  const std::vector<Scenario> scenarios{
      parse_scenario("{chip: 910B1, matmul: {m: 256, n: 256, k: 512}}"),
      parse_scenario("{chip: 910B1, matmul: {m: 4096, n: 4096, k: 64}, tiling: {base: [1024, 1024, 64]}}")};
  const std::string here = simulate_encoded(scenarios[0]);

  const std::vector<RunOutline> runs = simulate_all(scenarios);

  EXPECT_EQ(encode_outline(runs[0]), here);
  EXPECT_FALSE(runs[1].summary);
  EXPECT_THAT(runs[1].reason, testing::HasSubstr("L0"));
}

}  // namespace
}  // namespace cubesim
