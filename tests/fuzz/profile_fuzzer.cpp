#include <sstream>

#include "models/chip/catalog.h"
#include "models/profile/import_steps.h"
#include "tests/fuzz/harness.h"
#include "tests/support/operators.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return cubesim::fuzz_reader(data, size, [](std::string_view text) {
    std::istringstream csv{std::string(text)};
    const cubesim::Platform chip = cubesim::builtin_platform("Ascend910B1");
    const cubesim::Profile profile = cubesim::read_profile(csv, "fuzz.csv", chip, {.keeps_tasks = true});
    const cubesim::Import imported = cubesim::import_scenarios(profile, chip, cubesim::Confidence::kLow);
    for (const cubesim::ImportedOperator& found : imported.operators) cubesim::exercise(found.scenario);
    cubesim::exercise(cubesim::import_steps(profile, imported).scenario);
  });
}
