#include "models/scenario/writer.h"

#include "models/chip/chip_file.h"
#include "models/chip/chip_reader.h"
#include "models/input/yaml_writer.h"
#include "models/reports/result.h"
#include "models/scenario/names.h"

namespace cubesim {
namespace {

template <std::size_t Size, typename Enum>
Node choice_node(const scenario_names::List<Size>& names, Enum value) {
  return text_node(scenario_names::name_in(names, value));
}

Node pair_node(std::int64_t first, std::int64_t second) {
  return list_node({integer_node(first), integer_node(second)});
}

void add_if_given(Node& map, std::string_view key, const std::optional<std::int64_t>& value) {
  if (value) map.add(key, integer_node(*value));
}

void add_if_given(Node& map, std::string_view key, const std::optional<Mnk>& size) {
  if (size) map.add(key, list_node({integer_node(size->m), integer_node(size->n), integer_node(size->k)}));
}

void add_if_given(Node& map, std::string_view key, const std::string& text) {
  if (!text.empty()) map.add(key, text_node(text));
}

// A chip file is written out as its differences from its base, so that the scenario stands alone.
Node chip_node(const Chip& chip) {
  const std::vector<Parameter> changed = changed_parameters(chip);
  if (changed.empty() && chip.name == chip.base) return text_node(chip.name);
  Node map = map_node();
  map.add("base", text_node(chip.base));
  if (changed.empty() || chip.name != what_if_name(chip.base)) map.add("name", text_node(chip.name));
  for (const Parameter& parameter : changed) map.add(parameter.key, number_node(parameter.value));
  return map;
}

Node initial_l2_node(const InitialL2& l2) {
  if (l2.warm || l2.tensors.empty()) return choice_node(scenario_names::kL2States, l2.warm);
  Node list = list_node({});
  for (const std::string& tensor : l2.tensors) list.children.push_back(text_node(tensor));
  return list;
}

Node operand_node(const Operand& operand, bool is_input) {
  Node map = map_node();
  map.add("dtype", text_node(name_of(operand.dtype)));
  map.add("format", choice_node(scenario_names::kFormats, operand.format));
  if (is_input) map.add("transpose", boolean_node(operand.transpose));
  map.add("l2", choice_node(scenario_names::kL2Policies, operand.bypasses_l2));
  return map;
}

Node tiling_node(const Tiling& tiling) {
  Node map = map_node();
  add_if_given(map, "cores", tiling.cores);
  add_if_given(map, "single_core", tiling.single_core);
  add_if_given(map, "base", tiling.base);
  add_if_given(map, "step_m", tiling.step_m);
  add_if_given(map, "step_n", tiling.step_n);
  add_if_given(map, "step_ka", tiling.step_ka);
  add_if_given(map, "step_kb", tiling.step_kb);
  add_if_given(map, "depth_a1", tiling.depth_a1);
  add_if_given(map, "depth_b1", tiling.depth_b1);
  add_if_given(map, "db_l0a", tiling.db_l0a);
  add_if_given(map, "db_l0b", tiling.db_l0b);
  add_if_given(map, "db_l0c", tiling.db_l0c);
  if (tiling.iterate_order) map.add("iterate_order", choice_node(scenario_names::kAxes, *tiling.iterate_order));
  return map;
}

Node l2_tiling_node(const L2Tiling& tiling) {
  using Form = L2Tiling::Form;
  if (tiling.form == Form::kOff || tiling.form == Form::kOptimizer) return boolean_node(tiling.form != Form::kOff);
  Node map = map_node();
  map.add(tiling.form == Form::kBlock ? "block" : "rounds", pair_node(tiling.along_m, tiling.along_n));
  return map;
}

Node preload_node(Preload preload) {
  if (preload == Preload::kM || preload == Preload::kN) return choice_node(scenario_names::kPreloads, preload);
  return boolean_node(preload == Preload::kNextBlock);
}

Node schedule_node(const Schedule& schedule) {
  Node map = map_node();
  if (schedule.template_name) map.add("template", text_node(*schedule.template_name));
  map.add("mode", choice_node(scenario_names::kModes, schedule.mode));
  map.add("aiv_per_aic", integer_node(schedule.aiv_per_aic));
  map.add("ibshare", choice_node(scenario_names::kIbShares, schedule.ibshare));
  map.add("iterate", choice_node(scenario_names::kIterates, schedule.iterate));
  map.add("async", boolean_node(schedule.async));
  map.add("k_stagger", boolean_node(schedule.k_stagger));
  map.add("l2_tiling", l2_tiling_node(schedule.l2_tiling));
  if (schedule.swizzle) {
    Node& swizzle = map.add("swizzle", map_node());
    swizzle.add("offset", integer_node(schedule.swizzle->offset));
    swizzle.add("direction", integer_node(schedule.swizzle->direction));
  }
  if (schedule.unit_flag) map.add("unit_flag", boolean_node(*schedule.unit_flag));
  map.add("constant_tiling", boolean_node(schedule.constant_tiling));
  map.add("preload", preload_node(schedule.preload));
  map.add("epilogue", choice_node(scenario_names::kEpilogues, schedule.epilogue));
  return map;
}

void add_workload(Node& root, const MatmulSpec& matmul) {
  Node& map = root.add("matmul", map_node());
  map.add("m", integer_node(matmul.shape.m));
  map.add("n", integer_node(matmul.shape.n));
  map.add("k", integer_node(matmul.shape.k));
  map.add("batch", integer_node(matmul.batch));
  map.add("a", operand_node(matmul.a, true));
  map.add("b", operand_node(matmul.b, true));
  map.add("c", operand_node(matmul.c, false));
  map.add("bias", matmul.bias ? text_node(name_of(*matmul.bias)) : boolean_node(false));
  // A scenario that leaves everything open stays short.
  if (matmul.tiling != Tiling{}) root.add("tiling", tiling_node(matmul.tiling));
  if (matmul.schedule != Schedule{}) root.add("schedule", schedule_node(matmul.schedule));
}

void add_workload(Node& root, const CopySpec& copy) {
  Node& map = root.add("copy", map_node());
  map.add("unit", text_node(name_of(copy.unit)));
  add_if_given(map, "cores", copy.cores);
  Node& tensor = map.add("tensor", map_node());
  tensor.add("shape", pair_node(copy.rows, copy.cols));
  tensor.add("dtype", text_node(name_of(copy.dtype)));
  tensor.add("l2", choice_node(scenario_names::kL2Policies, copy.bypasses_l2));
  map.add("tile", pair_node(copy.tile_rows, copy.tile_cols));
  map.add("sharing", choice_node(scenario_names::kSharings, copy.sharing));
  map.add("repeats", integer_node(copy.repeats));
  map.add("column_groups", integer_node(copy.column_groups));
}

void add_workload(Node& root, const KernelSpec& kernel) { root.add("kernel", text_node(kernel.text)); }

Node measured_node(const Measured& measured) {
  Node map = map_node();
  for (const std::string_view key : summary_keys()) {
    const auto figure = measured.figures.find(std::string(key));
    if (figure != measured.figures.end()) map.add(key, number_node(figure->second));
  }
  map.add("confidence", choice_node(scenario_names::kConfidences, measured.confidence));
  add_if_given(map, "group", measured.group);
  add_if_given(map, "source", measured.source);
  add_if_given(map, "note", measured.note);
  return map;
}

Node scenario_node(const Scenario& scenario) {
  Node root = map_node();
  root.add("version", integer_node(1));
  root.add("name", text_node(scenario.name));
  add_if_given(root, "description", scenario.description);
  root.add("chip", chip_node(scenario.chip));
  root.add("l2", initial_l2_node(scenario.l2));
  std::visit([&](const auto& workload) { add_workload(root, workload); }, scenario.workload);
  if (scenario.measured) root.add("measured", measured_node(*scenario.measured));
  return root;
}

}  // namespace

std::string to_yaml(const Scenario& scenario) { return yaml_document(scenario_node(scenario)); }
std::string to_json_text(const Scenario& scenario) { return json_line(scenario_node(scenario)); }

}  // namespace cubesim
