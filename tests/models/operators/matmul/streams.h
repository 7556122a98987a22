// Planning a scenario from its text, and reading its programs.
#pragma once

#include <string>
#include <vector>

#include "models/scenario/document.h"
#include "models/scenario/plan.h"
#include "tests/support/operators.h"

namespace cubesim {

inline Plan plan_of(const std::string& sections, const std::string& chip = "Ascend910B1") {
  return plan(parse_scenario("chip: " + chip + "\n" + sections));
}

inline const MatmulSpec& matmul_of(const Plan& planned) { return matmul_spec(planned.scenario.workload); }

// The message with which the scenario is refused; empty if it is accepted.
inline std::string refusal_of(const std::string& sections, const std::string& chip = "Ascend910B1") {
  try {
    plan_of(sections, chip);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

// The instructions of one kind in a core's program.
template <typename Op>
std::vector<Op> emitted(const CoreProgram& core) {
  std::vector<Op> found;
  CallbackSink sink([&](const Instruction& instruction, int /*line*/) {
    if (const Op* op = std::get_if<Op>(&instruction)) found.push_back(*op);
  });
  core.program(sink);
  return found;
}

// The same, in all programs.
template <typename Op>
std::vector<Op> emitted(const Plan& planned) {
  std::vector<Op> found;
  for (const CoreProgram& core : planned.workload.programs) {
    const std::vector<Op> more = emitted<Op>(core);
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

// A program without its scalar work, as words: "a" and "b" are copies, "A" and "B" loads, "+MTE2_MTE1(0)" is a set and
// "-MTE2_MTE1(0)" a wait, "+8" and "-8" are cross-core. `flags` false leaves the flags and barriers out.
std::string outline_of_program(const Plan& planned, std::size_t program, bool flags = true);

}  // namespace cubesim
