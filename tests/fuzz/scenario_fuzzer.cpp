#include "tests/fuzz/harness.h"

// A first line "#KEY=VALUE" also goes in as --set would give it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return cubesim::fuzz_reader(data, size, [](std::string_view text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::size_t equals = line.starts_with('#') ? line.find('=') : std::string_view::npos;
    for (cubesim::ScenarioDocument& document : cubesim::parse_documents(text, "fuzz.yaml")) {
      if (equals != std::string_view::npos) {
        document = document.with(line.substr(1, equals - 1), line.substr(equals + 1), "--set");
      }
      cubesim::exercise(document.scenario());
    }
  });
}
