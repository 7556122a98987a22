#include "models/scenario/keys.h"

#include <algorithm>
#include <map>
#include <string>

#include "models/operators/family.h"
#include "models/results/summary.h"
#include "models/scenario/chip_file.h"
#include "models/scenario/chip_reader.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {
namespace {

Binding version_value() {
  return {{.words = {"1"}},
          [](const Field& version) {
            if (version && version.number() != 1)
              version.refuse("this cubesim reads only version 1 of the format",
                             "Write version: 1, or use a newer cubesim");
          },
          [] { return integer_node(1); }};
}

Binding initial_l2_value(InitialL2& value) {
  const Names states{"cold", "warm"};
  return bound(
      value, {"array", states},
      [=](const Field& field) {
        if (!field.is_list()) return InitialL2{.warm = field.choice<bool>(states)};
        InitialL2 l2;
        for (const Field& item : field.items()) l2.tensors.push_back(item.text());
        return l2;
      },
      [=](const InitialL2& l2) {
        if (l2.warm || l2.tensors.empty()) return text_node(word_for(l2.warm, states));
        Node list = list_node({});
        for (const std::string& tensor : l2.tensors) list.children.push_back(text_node(tensor));
        return list;
      });
}

Binding figure_value(std::map<std::string, double>& figures, const std::string& key) {
  return {{"number"},
          [&figures, key](const Field& field) {
            if (!field) return;
            const double value = figures[key] = field.number();
            if (value < 0) field.refuse("a measured figure cannot be negative", "Correct it or leave it out");
            if (value == 0 && key == "task_duration_us")
              field.refuse("a task cannot take no time", "Correct it or leave it out");
          },
          [&figures, key] { return figures.contains(key) ? number_node(figures.at(key)) : Node{}; }};
}

}  // namespace

// clang-format off
Keys leading_keys(Scenario& scenario) {
  const auto read = [](const Field& field) { return read_chip(field); };
  return {
      {"version", version_value(), "1", "The format's version."},
      {"name", bound(scenario.name, {"string"}, std::mem_fn(&Field::text), text_node), "the file's stem",
       "Shown in reports."},
      {"description", text_value(scenario.description), "none", "Free text."},
      {"chip", bound(scenario.chip, {"string"}, read, chip_node), "required: Ascend910B1",
       "A built-in name, the path of a chip file, or a what-if chip. See [Chips](chips.md).", 0,
       {{"socVersion", "chip"}}},
      {"l2", initial_l2_value(scenario.l2), "`cold`",
       "What L2 holds at the start: nothing, what the same kernel left, or a list of tensors that were just read, such "
       "as `[a]`."}};
}

Keys measured_keys(Measured& measured) {
  Keys keys{{"measured", section_value(), "none",
             "What silicon took: any figures of the result's [summary](results.md). The simulation never reads it."}};
  for (const std::string_view key : summary_keys())
    keys.push_back({"measured." + std::string(key), figure_value(measured.figures, std::string(key))});
  keys.insert(keys.end(), {
      {"measured.bound", {{"string"}, section_value().read, section_value(false).write}, "none",
       "Accepted, and not compared."},
      {"measured.confidence", choice_value<Confidence>(measured.confidence, kConfidenceNames), "`medium`",
       "Chip, tiling and kernel are known; something was inferred; or a library chose an unknown tiling."},
      {"measured.group", text_value(measured.group), "none",
       "Scenarios from one experiment, whose order and ratios matter."},
      {"measured.source", text_value(measured.source), "none", "Where the figures come from."},
      {"measured.note", text_value(measured.note), "none", "What was inferred, and what to distrust."}});
  return keys;
}
// clang-format on

const std::vector<const Family*>& workload_families() {
  static const std::vector<const Family*> kAll = [] {
    std::vector<const Family*> all(families().begin(), families().end());
    all.push_back(&family_of<StepsOperator>());
    return all;
  }();
  return kAll;
}

const Keys& all_keys() {
  static Scenario unused;
  static Measured unmeasured;
  static const Keys kKeys = [] {
    Keys keys = leading_keys(unused);
    for (const Family* family : workload_families()) keys.insert(keys.end(), family->keys.begin(), family->keys.end());
    std::ranges::move(measured_keys(unmeasured), std::back_inserter(keys));
    return keys;
  }();
  return kKeys;
}

const Key* find_key(std::string_view path) {
  const auto found = std::ranges::find(all_keys(), path, &Key::path);
  return found == all_keys().end() ? nullptr : &*found;
}

}  // namespace cubesim
