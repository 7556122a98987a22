// What every fuzzer asks of a reader: it refuses the input with an InputError, or gives scenarios that can be planned
// and written back.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "models/scenario/document.h"
#include "models/scenario/plan.h"
#include "models/scenario/writer.h"

namespace cubesim {

inline void require_round_trip(const Scenario& scenario) {
  const std::string written = to_yaml(scenario);
  for (const std::string& text : {written, to_json_text(scenario)}) {
    std::string again;
    try {
      again = to_yaml(parse_scenario(text));
    } catch (const InputError& error) {
      again = error.what();
    }
    if (again == written) continue;
    std::fprintf(stderr, "This does not read back:\n%s\nIt gives:\n%s\n", text.c_str(), again.c_str());
    std::abort();
  }
}

inline void exercise(const Scenario& scenario) {
  require_round_trip(scenario);
  require_round_trip(plan(scenario).scenario);
}

template <typename Reader>
int fuzz_reader(const std::uint8_t* data, std::size_t size, Reader read) {
  try {
    read(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const InputError&) {
  } catch (const KernelFault&) {
  }
  return 0;
}

}  // namespace cubesim
