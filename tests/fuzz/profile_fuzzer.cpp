#include <sstream>

#include "models/chip/catalog.h"
#include "models/profile/import.h"
#include "tests/fuzz/harness.h"
#include "tests/support/operators.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return cubesim::fuzz_reader(data, size, [](std::string_view text) {
    std::istringstream csv{std::string(text)};
    const cubesim::Import imported =
        cubesim::import_scenarios(cubesim::read_profile(csv, "fuzz.csv", cubesim::builtin_chip("Ascend910B1")),
                                  cubesim::builtin_platform("Ascend910B1"), cubesim::Confidence::kLow);
    for (const cubesim::ImportedOperator& matmul : imported.operators) cubesim::exercise(matmul.scenario);
  });
}
