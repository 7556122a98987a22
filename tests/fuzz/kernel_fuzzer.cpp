#include "models/chip/catalog.h"
#include "models/input/text.h"
#include "tests/fuzz/harness.h"
#include "tests/support/operators.h"

// Writing the text back is left to the scenario fuzzer, as it would take most of the time here.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return cubesim::fuzz_reader(data, size, [](std::string_view text) {
    cubesim::plan(
        {.name = "fuzz",
         .chip = cubesim::builtin_platform("Ascend910B1"),
         .workload = cubesim::operator_for(cubesim::KernelSpec{{cubesim::repaired_utf8(text), {"fuzz.yaml", 1, 1}}})});
  });
}
