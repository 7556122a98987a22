#include "models/input/yaml_parser.h"
#include "models/scenario/chip_reader.h"
#include "tests/fuzz/harness.h"
#include "tests/support/operators.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return cubesim::fuzz_reader(data, size, [](std::string_view text) {
    for (const cubesim::Node& root : cubesim::parse_yaml(text, "chip.yaml")) {
      cubesim::Field::Places places;
      cubesim::exercise({.name = "fuzz",
                         .chip = cubesim::read_chip(cubesim::Field(root, "chip", places)),
                         .workload = cubesim::operator_for(
                             cubesim::MatmulSpec{.shape = {700, 2000, 3000}, .bias = cubesim::DType::kFp32})});
    }
  });
}
