// Reading and writing a list of steps.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/input/text.h"
#include "models/scenario/keys.h"
#include "models/scenario/reader.h"
#include "models/scenario/steps/steps.h"

namespace cubesim {
namespace {

constexpr const char* kStepExample = "{name: up, matmul: {m: 64, n: 4096, k: 4096}}";

template <typename Value>
Binding duration_value(Value& value) {
  const auto read = [](const Field& field) {
    constexpr double kLongest = 1e12;
    const double time = field.number();
    if (time < 0 || time > kLongest) field.refuse("this is no duration", "Give microseconds, from 0 to 1e12");
    return Microseconds{time};
  };
  return bound(value, {"number"}, read, [](Microseconds time) { return number_node(time.count); });
}

Binding bytes_value(std::optional<Bytes>& value) {
  return bound(
      value, {"integer"}, [](const Field& field) { return Bytes{field.integer(1, std::int64_t{1} << 40)}; },
      [](Bytes size) { return integer_node(size.count); });
}

StepInput read_step_input(const Field& field) {
  if (!field.is_map()) return {field ? field.text() : "", false, field.where()};
  field.expect_keys({"part_of"});
  return {field.required("part_of", "qkv").text(), true, field.where()};
}

Node step_input_node(const StepInput& input) {
  if (input.source.empty()) return {};
  if (!input.is_part) return text_node(input.source);
  Node part = map_node();
  part.add("part_of", text_node(input.source));
  return part;
}

Binding inputs_value(std::vector<StepInput>& inputs) {
  return {{},
          [&inputs](const Field& field) {
            if (!field) return;
            for (const Field& item : field.is_list() ? field.items() : std::vector{field})
              inputs.push_back(read_step_input(item));
          },
          [&inputs] {
            Node list = list_node({});
            std::ranges::transform(inputs, std::back_inserter(list.children), step_input_node);
            return inputs.size() > 1 ? list : inputs.empty() ? Node{} : list.children.front();
          }};
}

void check_fixed_or_simulated(const Step& step, const Field& map) {
  if (!step.workload && !step.fixed) {
    map.refuse("the step has no workload",
               fmt::format("Add one, as in {}, or fixed_us for a task that is not simulated", kStepExample));
  }
  Keys misplaced = step.workload ? Keys{{"fixed_us"}, {"reads_bytes"}, {"writes_bytes"}} : Keys{};
  if (!step.workload) {
    for (const Family* family : families()) {
      for (const std::string_view section : names_below(family->keys, "")) misplaced.push_back({std::string(section)});
    }
  }
  for (const Key& key : misplaced) {
    if (map[key.path]) map[key.path].refuse("a step is either simulated or has fixed_us", "Remove one of the two");
  }
}

Step read_step(const Node& node, std::size_t index) {
  Step step{.name = name_of_step(node, index), .source = {node.where}};
  const std::string path = "steps." + printable(step.name);
  Field::Places places;
  const Field map(node, path, places);
  if (!map.is_map()) map.refuse("a step is keys with values", fmt::format("Write it as {}", kStepExample));
  for (const std::string_view key : {"chip", "l2", "repeat", "gap_us", "steps"}) {
    if (map[key]) map[key].refuse("only the whole scenario has this key", "Move it out of the step");
  }
  map.expect_keys(keys_of_a_step());
  read_keys(step_keys(step), map);
  if (step.name.empty() || step.name.find('=') != std::string::npos)
    map["name"].refuse("a step's name cannot be empty or hold a '='", "Give another, or leave the key out");
  step.workload = read_workload(map, "step");
  check_fixed_or_simulated(step, map);
  step.measured = read_measured(map);
  step.source.prefix = path + ".";
  for (auto& [key, place] : places) step.source.keys.emplace(key.substr(step.source.prefix.size()), std::move(place));
  return step;
}

std::vector<Step> read_steps(const Field& list) {
  if (!list.is_list() || list.node().children.empty())
    list.refuse("expected a list of one or more steps", fmt::format("Write each on a line, as in - {}", kStepExample));
  std::vector<Step> steps;
  std::map<std::string, std::size_t> named;
  for (const Node& node : list.node().children) {
    const Step& step = steps.emplace_back(read_step(node, steps.size()));
    if (const auto [first, is_new] = named.emplace(step.name, steps.size()); !is_new) {
      step.source.refuse("name", fmt::format("step {} has this name too", first->second), "Give each step its own");
    }
  }
  return steps;
}

Node steps_node(const std::vector<Step>& steps) {
  Node list = list_node({});
  for (Step step : steps) {
    Node& map = list.children.emplace_back(map_node());
    const Keys own = step_keys(step);
    write_keys({own.begin(), own.end() - 1}, map);
    if (step.workload) step.workload->write(map);
    write_keys({own.back()}, map);
    if (step.measured) write_keys(measured_keys(*step.measured), map);
  }
  return list;
}

}  // namespace

// clang-format off
Keys step_keys(Step& step) {
  return {
      {"name", text_value(step.name), "`step1`, `step2`, ...", "For `input`, `--set` and reports. Each step has its own."},
      {"description", text_value(step.description), "none", "Free text. A long table groups fixed steps by it."},
      {"fixed_us", duration_value(step.fixed), "none",
       "In place of a workload: a task that is not simulated, and takes this long."},
      {"reads_bytes", bytes_value(step.reads), "none", "With `fixed_us`: what it reads through L2 besides its `input`."},
      {"writes_bytes", bytes_value(step.writes), "what later steps read of it",
       "With `fixed_us`: the size of its output, which it leaves in L2."},
      {"input", inputs_value(step.inputs), "none",
       "The step whose output is this step's first input, or a list for several, with `null` for a tensor of its own. "
       "`STEP.TENSOR` names another output, and `{part_of: STEP}` reads the start of a larger one."}};
}

Keys StepsOperator::keys(StepsSpec& list) {
  return {
      {"steps", bound(list.steps, {"array"}, read_steps, steps_node), "",
       "Operators that run one after another, each on L2 as the one before left it. See [Steps](steps.md)."},
      {"repeat", size_value(list.repeat), "1", "Runs the list this many times, each time with other weights."},
      {"gap_us", duration_value(list.gap), "0.3", "From the end of one step to the start of the next."}};
}
// clang-format on

const Names& keys_of_a_step() {
  static Step unused;
  static const Keys kOwn = step_keys(unused);
  static const Names kNames = [] {
    Names names = names_below(kOwn, "");
    for (const Family* family : families()) {
      for (const std::string_view name : names_below(family->keys, "")) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
    }
    names.emplace_back("measured");
    return names;
  }();
  return kNames;
}

std::string name_of_step(const Node& step, std::size_t index) {
  const Node* name = step.find("name");
  return name != nullptr && !name->text.empty() ? name->text : fmt::format("step{}", index + 1);
}

}  // namespace cubesim
