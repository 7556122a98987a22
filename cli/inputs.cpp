#include "cli/inputs.h"

#include <algorithm>

#include "cli/progress.h"
#include "models/input/slips.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/input/value_list.h"

namespace cubesim {
namespace {

void warn_of_split_thousands(const Arguments& arguments, const std::string& option) {
  for (const std::string& text : arguments.values(option)) {
    const std::vector<std::string> values = split_value_list(text);
    if (std::ranges::none_of(values, [&](const std::string& value) {
          return value.size() == 3 && may_group_thousands(text, text.find("," + value) + 1);
        }))
      continue;
    print_warning(thousands_warning({"--" + option}, listed({values.begin(), values.end()}, "and")));
  }
}

}  // namespace

std::vector<Scenario> Inputs::scenarios() const {
  std::vector<Scenario> all;
  all.reserve(documents.size());
  for (const ScenarioDocument& document : documents) all.push_back(document.scenario());
  return all;
}

const ScenarioDocument& Inputs::only_document() const {
  return only_document_of(documents, display_name(files.front()));
}

std::vector<Option> with_source_options(std::vector<Option> first) {
  first.insert(
      first.end(),
      {{"chip", "NAME", "The chip, or a chip file; a FILE of Ascend C needs it"},
       {.name = "define", .value = "NAME=VALUE", .help = "Define a macro for Ascend C", .repeats = true, .letter = 'D'},
       {.name = "include", .value = "DIR", .help = "Look there for Ascend C's headers", .repeats = true, .letter = 'I'},
       kAllowSourceOption});
  return first;
}

Inputs read_inputs(const Arguments& arguments) {
  for (const char* option : {"vary", "toggle"}) warn_of_split_thousands(arguments, option);
  Inputs inputs;
  for (const std::string& operand : arguments.operands()) {
    for (const std::string& file : scenario_files_at(operand)) {
      std::ranges::move(read_documents(file), std::back_inserter(inputs.documents));
      inputs.files.push_back(file);
    }
  }
  select_documents(inputs.documents, arguments);
  for (const ScenarioDocument& document : inputs.documents) {
    std::ranges::move(document.chip_files(), std::back_inserter(inputs.files));
  }
  return inputs;
}

}  // namespace cubesim
