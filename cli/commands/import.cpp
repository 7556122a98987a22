#include <iostream>

#include "api/commands/importing.h"
#include "cli/outputs.h"
#include "cli/study_options.h"
#include "models/input/text.h"

namespace cubesim {
namespace {

constexpr Option kImportChipOption{"chip", "NAME", "The chip that was profiled, or a chip file", false, true};
constexpr Option kImportOutOption{"out", "PATH", "Write the scenarios there instead of to standard output"};
constexpr Option kConfidenceOption{"confidence", "LEVEL",
                                   "low (the default), medium or high; calibrate leaves out low"};
constexpr Option kImportTopOption{"top", "N",
                                  "Rank the N operators that take the most time; 20 by default, 0 for none"};
constexpr Option kStepsOption{"steps", "", "Write the whole profile, in order, as one scenario of steps"};
constexpr Option kAllOption{"all", "", "Write a scenario for every operator that can be simulated, not only Matmuls"};
constexpr Option kLinesOption{"lines", "FROM..TO", "Take only these lines of the file, such as one pass of the model"};

ImportOutcome import_with_progress(const std::string& path, const Arguments& arguments) {
  std::ifstream file = path == "-" ? std::ifstream() : open_profile(path);
  ProgressBar bar("Ranking");
  return run_import(path == "-" ? std::cin : file, display_name(path), arguments, {print_note, print_warning},
                    pool_options(arguments, bar));
}

void import_profile(const Arguments& arguments) {
  const std::string& path = arguments.operands().front();
  const std::string out_path = arguments.value(kImportOutOption.name).value_or("-");
  Outputs outputs({path, arguments.value(kImportChipOption.name).value_or("")});
  std::ostream& out = outputs.open(out_path, kImportOutOption.name);

  const ImportOutcome outcome = import_with_progress(path, arguments);
  out << outcome.yaml();
  (out_path == "-" ? std::cerr : outputs.terminal()) << outcome.text;
  if (outcome.scenarios.empty() && out_path != "-") {
    print_warning("There is no Matmul, so no scenario was written.");
    outputs.close(&out);
  }
  outputs.commit();
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Turn a profile's launches into measured scenarios, and rank them by the time that could be won",
      .operands = "PROFILE.csv",
      .options = {kImportChipOption, kImportOutOption, kStepsOption, kAllOption, kLinesOption, kConfidenceOption,
                  kImportTopOption, kJobsOption},
      .examples = {"cubesim import scenarios/profiles/kernel_details.csv --chip Ascend910B2 --out model.yaml",
                   "cubesim import scenarios/profiles/kernel_details.csv --chip Ascend910B2 --steps --out pass.yaml"},
      .run = import_profile};
}

}  // namespace cubesim
