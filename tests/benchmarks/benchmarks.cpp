// Speed and memory. A `command/` row is the whole program in a process of its own; a `machine/` row is replay() alone.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>

#include "models/scenario/document.h"
#include "models/scenario/plan.h"
#include "sim/machine/machine.h"
#include "tests/benchmarks/process_cost.h"
#include "tests/support/paths.h"
#include "tests/support/request_oracle.h"

namespace cubesim {
namespace {

struct BenchmarkCase {
  std::string label;
  std::string file;
  std::string name;

  [[nodiscard]] std::string path() const { return source_path("scenarios/silicon/" + file + ".yaml"); }
  [[nodiscard]] std::vector<std::string> command(const std::string& verb, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {verb, path(), "--only", name});
    return options;
  }
};

const BenchmarkCase kSmallCase{"small", "k-stagger", "k-stagger-off"};
const BenchmarkCase kLargeCase{"large", "ladder-910b1", "ladder-910b1-case5"};
const std::vector<BenchmarkCase> kBenchmarkCases{kSmallCase,
                                                 kLargeCase,
                                                 {"many_steps", "ladder-910b1", "ladder-910b1-case0"},
                                                 {"kfc", "cube-only", "cube-only-off"},
                                                 {"copy", "copy-910b1", "copy-910b1-l1-repeat"}};

// A product with the default tiling.
std::vector<std::string> product(const std::string& verb, int m, int n, int k, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {verb, source_path("scenarios/minimal.yaml"), "--set",
                                   fmt::format("matmul={{m: {}, n: {}, k: {}}}", m, n, k)});
  return options;
}

double megabytes(Bytes size) { return static_cast<double>(size.count) / 1e6; }

void run_command(benchmark::State& state, const std::vector<std::string>& arguments) {
  ProcessCost total;
  while (state.KeepRunning()) {
    const ProcessCost cost = cost_of_running(arguments);
    state.SetIterationTime(cost.wall_seconds);
    total.cpu_seconds += cost.cpu_seconds;
    total.peak_memory = std::max(total.peak_memory, cost.peak_memory);
  }
  state.counters["cpu_ms"] = {1e3 * total.cpu_seconds, benchmark::Counter::kAvgIterations};
  state.counters["peak_MB"] = megabytes(total.peak_memory);
}

// The second command's costs over the first's. It does `work` times as much.
void compare_commands(benchmark::State& state, const std::vector<std::string>& first,
                      const std::vector<std::string>& second, double work) {
  double wall = 0;
  double cpu = 0;
  double memory = 0;
  while (state.KeepRunning()) {
    const ProcessCost a = cost_of_running(first);
    const ProcessCost b = cost_of_running(second);
    state.SetIterationTime(b.wall_seconds);
    wall += b.wall_seconds / a.wall_seconds;
    cpu += b.cpu_seconds / a.cpu_seconds / work;
    memory += ratio(b.peak_memory, a.peak_memory);
  }
  state.counters["wall_ratio"] = {wall, benchmark::Counter::kAvgIterations};
  state.counters["cpu_ratio_per_work"] = {cpu, benchmark::Counter::kAvgIterations};
  state.counters["memory_ratio"] = {memory, benchmark::Counter::kAvgIterations};
}

void run_machine(benchmark::State& state, const BenchmarkCase& one) {
  const std::vector<Scenario> scenarios = read_scenarios(one.path());
  const Plan planned = plan(*std::ranges::find(scenarios, one.name, &Scenario::name));
  RunCounters counters;
  const std::clock_t start = std::clock();
  while (state.KeepRunning()) counters = replay(planned.scenario.chip, planned.workload);
  const std::clock_t middle = std::clock();
  const RunCounters oracle = replay_on_oracle(planned.scenario.chip, planned.workload);
  const double each = static_cast<double>(middle - start) / static_cast<double>(state.iterations());

  state.counters["instructions"] = {static_cast<double>(counters.instructions),
                                    benchmark::Counter::kIsIterationInvariantRate};
  state.counters["oracle_cpu_ratio"] = static_cast<double>(std::clock() - middle) / each;
  state.counters["time_over_oracle's"] = ratio(counters.task_duration, oracle.task_duration);
}

template <typename... Arguments>
void add_command(const std::string& label, int iterations, Arguments... arguments) {
  benchmark::RegisterBenchmark(("command/" + label).c_str(), arguments...)
      ->UseManualTime()
      ->Iterations(iterations)
      ->Unit(benchmark::kMillisecond);
}

// The commands come first: a child's peak memory is never reported below its parent's at the time.
void register_benchmarks() {
  add_command("version", 20, run_command, std::vector<std::string>{"--version"});  // Loading the libraries.
  for (const BenchmarkCase& one : kBenchmarkCases)
    add_command(one.label, one.label == "many_steps" ? 2 : 10, run_command, one.command("run"));
  // From a row stride of 65,536 elements, A2 takes one copy for each row, which is another program.
  const auto with_k = [](const std::string& k) {
    return kLargeCase.command("run", {"--set", "matmul.k=" + k, "--set", "tiling.single_core=[2048,1536," + k + "]"});
  };
  add_command("k_times_ten", 3, compare_commands, with_k("6144"), with_k("61440"), 10.0);
  const auto compare_shapes = [](std::array<int, 3> usual, std::array<int, 3> odd) {
    const auto volume = [](std::array<int, 3> shape) { return 1.0 * shape[0] * shape[1] * shape[2]; };
    add_command(fmt::format("{}_over_{}", fmt::join(odd, "x"), fmt::join(usual, "x")), 3, compare_commands,
                product("run", usual[0], usual[1], usual[2]), product("run", odd[0], odd[1], odd[2]),
                volume(odd) / volume(usual));
  };
  compare_shapes({4096, 4096, 4096}, {4096, 4160, 4160});
  compare_shapes({8192, 50176, 768}, {8192, 50257, 768});
  for (const std::array<int, 3> odd : {std::array{8191, 8191, 8191},
                                       {4096, 151936, 5120},
                                       {4096, 128256, 4096},
                                       {8192, 29568, 8192},
                                       {4096, 1024, 151936}})
    compare_shapes({8192, 8192, 8192}, odd);
  const auto bypassing = [](const std::string& rows) {
    return std::vector<std::string>{"run",   source_path("scenarios/copy.yaml"),
                                    "--set", "copy.tensor.shape=[" + rows + ",16384]",
                                    "--set", "copy.sharing=partitioned"};
  };
  add_command("bypass_times_ten", 3, compare_commands, bypassing("12288"), bypassing("122880"), 10.0);
  add_command("whole_trace", 1, run_command,
              product("run", 6144, 6144, 6144, {"--trace", "/dev/null", "--trace-limit", "100000000"}));
  add_command("tune_for_5_s", 1, run_command, product("tune", 8191, 8191, 8191, {"--budget", "5"}));
  const auto sweep = [](const std::string& jobs) {
    return kSmallCase.command(
        "sweep", {"--vary", "matmul.m=128..3072:128", "--vary", "chip.l2_mib=16,32,96,192", "--jobs", jobs});
  };
  add_command("sweep_1_job_over_2", 3, compare_commands, sweep("2"), sweep("1"), 1.0);
  add_command("tune", 1, run_command,
              std::vector<std::string>{"tune", source_path("scenarios/minimal.yaml"), "--jobs", "2"});
  for (const BenchmarkCase& one : kBenchmarkCases) {
    benchmark::RegisterBenchmark(("machine/" + one.label).c_str(), run_machine, one)
        ->Iterations(one.label == "many_steps" ? 1 : 5)
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace
}  // namespace cubesim

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  cubesim::register_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
}
