#include "sim/studies/calibration/calibrate.h"

#include <fmt/format.h>

#include <filesystem>

#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/study_options.h"
#include "models/input/spelling.h"
#include "models/input/text.h"
#include "models/scenario/chip_file.h"
#include "models/scenario/chip_reader.h"
#include "plots/json/study_json.h"
#include "plots/terminal/calibration_tables.h"
#include "plots/units_text.h"
#include "sim/studies/calibration/parameter_space.h"
#include "sim/trust/record.h"

namespace cubesim {
namespace {

using FitSeconds = std::chrono::duration<double>;

constexpr double kUsualFitBudgetSeconds = 1800;

// One architecture's fit, ready to start.
struct PlannedFit {
  FitSet set;
  FitOptions options;
  std::string path;
  std::ostream* out = nullptr;
};

std::vector<FitSet> chosen_fit_sets(const Arguments& arguments, const Inputs& inputs) {
  std::vector<FitSet> sets = fit_sets(measured_scenarios(inputs));
  Names present;
  for (const FitSet& set : sets) present.emplace_back(set.chip.architecture);
  if (const auto wanted = arguments.value("architecture")) {
    for (const FitSet& set : sets) {
      if (set.chip.architecture == lower_case(*wanted)) return {set};
    }
    refuse_option("architecture", "no scenario to fit is of the architecture " + in_quotes(*wanted),
                  spelling_remedy(*wanted, present));
  }
  if (sets.size() > 1 && !partial_path(*arguments.value("out"))) {
    refuse_option("out", "the scenarios are of several architectures, and each needs a file",
                  "Add --architecture " + listed(present));
  }
  return sets;
}

std::optional<Platform> chip_option(const Arguments& arguments, std::string_view option, const Platform& fitted) {
  const std::optional<std::string> path = arguments.value(option);
  if (!path) return std::nullopt;
  Platform chip = read_chip(*path);
  if (chip.architecture != fitted.architecture) {
    refuse_option(option, fmt::format("{} is not of the architecture {}", in_quotes(*path), fitted.architecture),
                  "Add --architecture " + chip.architecture);
  }
  return chip;
}

Folds folds_option(const Arguments& arguments) {
  const Names names{"shared", "separate", "none"};
  const std::string wanted = arguments.value("folds").value_or("shared");
  const auto found = std::ranges::find(names, lower_case(wanted));
  if (found == names.end()) {
    refuse_option("folds", in_quotes(wanted) + " is no way to leave groups out", spelling_remedy(wanted, names));
  }
  return static_cast<Folds>(found - names.begin());
}

FitOptions fit_options(const Arguments& arguments, const Platform& chip) {
  FitOptions options{.keys = arguments.values("fit")};
  if (free_parameters(chip, options.keys).empty()) {
    throw InputError({}, "chip", chip.name + " has no parameter with a range", "Use a built-in chip");
  }
  options.most_iterations =
      static_cast<int>(arguments.integer("iterations", 0, 1000).value_or(options.most_iterations));
  options.folds = folds_option(arguments);
  options.most_fold_steps =
      static_cast<int>(arguments.integer("fold-steps", 0, 1000).value_or(options.most_fold_steps));
  options.prior = chip_option(arguments, "prior", chip);
  options.start = chip_option(arguments, "start", chip);
  return options;
}

// A fit may carry on in place, with one file as both --start and --out.
std::vector<std::string> files_to_keep(const Arguments& arguments, const Inputs& inputs) {
  std::vector<std::string> files = inputs.files;
  if (const auto prior = arguments.value("prior")) files.push_back(*prior);
  if (const auto start = arguments.value("start"); start && start != arguments.value("out")) files.push_back(*start);
  return files;
}

// fit.yaml for the first architecture, and fit.950.yaml for a further one.
std::string fit_path(const Arguments& arguments, const Platform& chip, bool first) {
  std::filesystem::path path = *arguments.value("out");
  if (!first) path.replace_extension(chip.architecture + path.extension().string());
  return path;
}

void keep_best_fit(const std::string& path, const FitProgress& progress) {
  print_note(fmt::format("{}: iteration {}, {} simulations, cost {:.4f}, mean error {}", progress.chip.architecture,
                         progress.iteration, progress.simulations, progress.cost, percent_text(progress.mean_error)));
  if (const auto partial = partial_path(path)) {
    Outputs best({});
    best.open(*partial, "out") << to_chip_file(progress.chip);
    best.commit();
  }
}

Calibration run_planned_fit(const Arguments& arguments, PlannedFit& fit, FitSeconds budget) {
  const auto start = std::chrono::steady_clock::now();
  ProgressBar bar("Budget used");  // How many iterations it will take is not known.
  fit.options.pool = pool_options(arguments, bar);
  fit.options.pool.deadline = start + std::chrono::duration_cast<std::chrono::milliseconds>(budget);
  fit.options.pool.progress = [&](std::size_t done, std::size_t total) {
    bar.update((std::chrono::steady_clock::now() - start) / budget, fmt::format("run {} of {}", done, total));
  };
  fit.options.improved = [&](const FitProgress& progress) { keep_best_fit(fit.path, progress); };
  fit.options.left_out = [&](const LeftOutErrors& group) {
    print_note(fmt::format("{}: left out, {} is off by {}", fit.set.chip.architecture, printable(group.left_out.label),
                           percent_text(group.left_out.mean)));
  };
  Calibration calibration = calibrate(fit.set, fit.options);
  for (const UncheckedScenario& failure : calibration.before.failed) {
    print_warning(fmt::format("{} was left out of the fit: {}", failure.name, failure.reason));
  }
  *fit.out << to_chip_file(calibration.chip);
  return calibration;
}

void run_calibrate(const Arguments& arguments) {
  const Inputs inputs = read_inputs(arguments);
  const FitSeconds budget{arguments.number("budget", 0.001, 1e7).value_or(kUsualFitBudgetSeconds)};
  Outputs outputs(files_to_keep(arguments, inputs));
  std::vector<PlannedFit> fits;
  for (const FitSet& set : chosen_fit_sets(arguments, inputs)) {
    const std::string path = fit_path(arguments, set.chip, fits.empty());
    fits.push_back({set, fit_options(arguments, set.chip), path, &outputs.open(path, "out")});
  }
  std::ostream* json = outputs.open(arguments, "json");
  std::ostream* markdown = outputs.open(arguments, "markdown");
  std::ostream* record = outputs.open(arguments, "record");

  const auto start = std::chrono::steady_clock::now();
  std::vector<Calibration> calibrations;
  for (PlannedFit& fit : fits) {
    const FitSeconds left = budget - (std::chrono::steady_clock::now() - start);
    const Calibration& calibration = calibrations.emplace_back(
        run_planned_fit(arguments, fit, left / static_cast<double>(fits.size() - calibrations.size())));
    outputs.terminal() << (calibrations.size() > 1 ? "\n" : "") << calibration_text(calibration) << std::flush;
    if (markdown != nullptr) *markdown << calibration_markdown(calibration);
    if (record != nullptr)
      *record << record_text({.cases = cases_of(fit.set.scenarios, calibration.left_out.scenarios)});
  }
  if (json != nullptr) *json << calibrations_json(calibrations);
  outputs.commit();
  for (const PlannedFit& fit : fits) {
    remove_partial(fit.path);
    outputs.terminal() << fmt::format("The chip of architecture {} is in {}\n", fit.set.chip.architecture,
                                      printable(fit.path));
  }
}

}  // namespace

Command calibrate_command() {
  return {.name = "calibrate",
          .summary = "Fit a chip's parameters to measured scenarios",
          .operands = "DIR_OR_FILE...",
          .options =
              {{.name = "out",
                .value = "PATH",
                .help = "The chip file to write; a further architecture goes beside it, as in fit.950.yaml",
                .required = true},
               {"architecture", "NAME", "Fit just this architecture: a2 or 950"},
               {"fit", "KEY", "Fit just this parameter; * stands for any text", true},
               {"prior", "CHIP", "Begin at this chip file's values and stay near them, not the scenarios' chip's"},
               {"start", "CHIP", "Carry on from the values in this chip file"},
               {"iterations", "N", "The most times to measure the sensitivities; 6 by default, and 0 only reports"},
               {"folds", "HOW",
                "Fit again without each group: shared (the default; with the fit's sensitivities), separate or none"},
               {"fold-steps", "N", "The most steps of a shared fold after its start; 4 by default"},
               {"budget", "SECONDS", "Stop with the best so far after this long; 1800 by default"},
               kSetOption,
               kAllowSourceOption,
               kOnlyOption,
               kJobsOption,
               kJsonOption,
               kMarkdownOption,
               {"record", "PATH", "Write the left-out predictions, as scripts/refit builds them in"}},
          .examples = {"cubesim calibrate scenarios/silicon/k-stagger.yaml --fit 'hbm_*' --out my-chip.yaml",
                       "cubesim calibrate scenarios/silicon --out fitted.yaml"},
          .run = run_calibrate};
}

}  // namespace cubesim
