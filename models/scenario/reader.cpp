#include "models/scenario/reader.h"

#include <filesystem>

#include "models/chip/chip_reader.h"
#include "models/input/text.h"
#include "models/reports/result.h"
#include "models/scenario/names.h"

namespace cubesim {
namespace {

InitialL2 read_initial_l2(const Field& field, bool names_are_the_users) {
  if (!field) return {};
  if (!field.is_list()) return {.warm = field.choice<bool>(scenario_names::kL2States)};
  InitialL2 l2;
  for (const Field& item : field.items())
    l2.tensors.push_back(names_are_the_users ? item.text() : lower_case(item.text()));
  return l2;
}

KernelSpec read_kernel_text(const Field& field) {
  if (!field.is_scalar()) field.refuse("a kernel is a block of text", "Write `kernel: |` and indent its lines below");
  return {field.text(), {field.where().file, field.node().text_line, field.node().text_column}};
}

double read_measured_figure(const Field& field, std::string_view key) {
  const double value = field.number();
  if (value < 0) field.refuse("a measured figure cannot be negative", "Correct it or leave it out");
  if (value == 0 && key == "task_duration_us") field.refuse("a task cannot take no time", "Correct it or leave it out");
  return value;
}

Measured read_measured(const Field& field) {
  Measured measured;
  for (const std::string_view key : summary_keys()) {
    if (const Field figure = field[key]) measured.figures.emplace(key, read_measured_figure(figure, key));
  }
  if (const Field source = field["source"]) measured.source = source.text();
  if (const Field level = field["confidence"])
    measured.confidence = level.choice<Confidence>(scenario_names::kConfidences);
  if (const Field group = field["group"]) measured.group = group.text();
  if (const Field note = field["note"]) measured.note = note.text();
  return measured;
}

std::variant<MatmulSpec, CopySpec, KernelSpec> read_workload(const Field& document) {
  std::string given;
  for (const char* key : {"matmul", "copy", "kernel"}) {
    if (!document[key]) continue;
    if (!given.empty()) document[key].refuse("the scenario already has `" + given + "`", "Keep one workload");
    given = key;
  }
  if (given.empty()) {
    document.refuse("the scenario has no workload", "Add matmul: {m: 1024, n: 1024, k: 1024}, or a copy or a kernel");
  }
  if (given == "matmul") return read_matmul(document);
  for (const char* key : {"tiling", "schedule"}) {
    if (document[key]) document[key].refuse("only a matmul has this section, and this is a " + given, "Remove it");
  }
  if (given == "copy") return read_copy(checked_section(document["copy"]));
  return read_kernel_text(document["kernel"]);
}

}  // namespace

Field checked_section(const Field& field) {
  field.expect_keys(scenario_names::keys_at(field.path()));
  return field;
}

std::string read_scenario_name(const Field& document) {
  const Field name = document["name"];
  return name ? name.text() : repaired_utf8(std::filesystem::path(document.where().file).stem().string());
}

Scenario read_scenario(const Node& document) {
  Scenario scenario;
  scenario.source.document = document.where;
  const Field root(document, "", scenario.source.keys);
  if (const Field version = root["version"]; version && version.number() != 1) {
    version.refuse("this cubesim reads only version 1 of the format", "Write version: 1, or use a newer cubesim");
  }
  checked_section(root);
  scenario.name = read_scenario_name(root);
  if (const Field description = root["description"]) scenario.description = description.text();
  scenario.chip = read_chip(root.required("chip", "Ascend910B1"));
  scenario.workload = read_workload(root);
  scenario.l2 = read_initial_l2(root["l2"], std::holds_alternative<KernelSpec>(scenario.workload));
  if (const Field measured = root["measured"]) scenario.measured = read_measured(checked_section(measured));
  return scenario;
}

}  // namespace cubesim
