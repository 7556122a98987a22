#include <fmt/format.h>

#include "cli/outputs.h"
#include "cli/progress.h"
#include "models/chip/catalog.h"
#include "models/scenario/chip_file.h"
#include "models/scenario/chip_reader.h"
#include "plots/text/table.h"

namespace cubesim {
namespace {

double fp16_peak_tflops(const Chip& chip) {
  const double flops_per_cycle = 2.0 * kFractalRows * kFractalRows * chip.cube_k_per_cycle[DType::kFp16];
  return flops_per_cycle * chip.aics * chip.clock.count / 1e3;
}

std::string chip_list_text() {
  const std::vector<std::pair<std::string, std::string>> figures{{"AICs", "aics"},       {"AIVs", "aivs"},
                                                                 {"GHz", "clock_ghz"},   {"L2 MiB", "l2_mib"},
                                                                 {"HBM GiB", "hbm_gib"}, {"HBM TB/s", "hbm_peak_tbps"},
                                                                 {"L1 KiB", "l1_kib"},   {"L0C KiB", "l0c_kib"}};
  std::vector<Table::Column> columns{{"Chip"}, {"Architecture"}};
  for (const auto& figure : figures) columns.push_back({figure.first, Align::kRight});
  columns.push_back({"fp16 TFLOPS", Align::kRight});
  Table table(columns);
  for (const std::string& name : builtin_chip_names()) {
    const Chip chip = builtin_chip(name);
    std::vector<std::string> row{name, chip.architecture};
    for (const auto& figure : figures) row.push_back(fmt::format("{}", chip.value(figure.second)));
    row.push_back(fmt::format("{:.0f}", fp16_peak_tflops(chip)));
    table.add_row(std::move(row));
  }
  return table.text() + "\n`cubesim chips NAME` shows every figure with its source, as a chip file to edit.\n";
}

void show_chips(const Arguments& arguments) {
  Outputs outputs({});
  const std::vector<std::string>& names = arguments.operands();
  if (names.empty()) {
    outputs.terminal() << chip_list_text();
  } else {
    const Platform chip = read_chip(names.front());
    outputs.terminal() << to_annotated_chip_file(chip);
    for (const std::string& warning : chip.warnings) print_warning(warning);
  }
  outputs.commit();
}

}  // namespace

Command chips_command() {
  return {.name = "chips",
          .summary = "List the built-in chips, or show one chip's figures and their sources",
          .operands = "[NAME]",
          .examples = {"cubesim chips", "cubesim chips Ascend910B4 > my-chip.yaml"},
          .run = show_chips};
}

}  // namespace cubesim
