#include "sim/machine/machine.h"

#include <algorithm>
#include <deque>

#include "models/base/interruption.h"
#include "sim/machine/scalar_unit.h"

namespace cubesim {
namespace {

// One launch of a kernel.
class Task {
 public:
  Task(Memory& memory, const Chip& chip, const MachineTiming& timing, const Workload& workload,
       std::span<const TensorId> placed, const RunOptions& options)
      : workload_(workload),
        options_(options),
        timing_(timing),
        interconnect_(workload, engine_),
        fabric_{chip, timing_, workload, placed, engine_, memory, interconnect_, path_, waits_, options.observer} {
    memory.restart(options.observer);
    for (const CoreProgram& program : workload.programs) {
      cores_.emplace_back(fabric_, static_cast<int>(cores_.size()), program.core, fold_path_);
    }
  }

  RunCounters run() {
    const std::function<void(int)> wake = [&](int core) { engine_.notify(core); };
    engine_.run(
        static_cast<int>(cores_.size()), [&](int core) { cores_[core].run(workload_.programs[core].program); },
        [&] {
          const Cycles time = fabric_.memory.advance(wake, interconnect_.next_alarm());
          interconnect_.ring_alarms(time);
          return time;
        });
    RunCounters counters{.hbm_read = fabric_.memory.hbm_read(),
                         .hbm_written = fabric_.memory.hbm_written(),
                         .instructions = instructions()};
    Moment end = Moment().at(timing_.task_overhead);
    for (const ScalarUnit& core : cores_) {
      counters.cores.push_back(core.counters());
      end = later(end, core.now());
    }
    counters.task_duration = end.time;
    counters.waits_by_tensor = waits_;
    path_.account(end, counters);
    return counters;
  }

 private:
  [[nodiscard]] std::int64_t instructions() const {
    std::int64_t total = 0;
    for (const ScalarUnit& core : cores_) total += core.instructions();
    return total;
  }

  // The graph grows with the work done, so its folds also pace the progress reports.
  void fold_path() {
    path_.fold([&](const MomentVisitor& visit) {
      for (ScalarUnit& core : cores_) core.visit_moments(visit);
      interconnect_.visit_moments(visit);
    });
    stop_if_interrupted();
    if (!options_.progress) return;
    const auto expected = static_cast<double>(std::max<std::int64_t>(1, workload_.estimated_instructions));
    options_.progress(std::min(1.0, static_cast<double>(instructions()) / expected));
  }

  const Workload& workload_;
  const RunOptions& options_;
  const MachineTiming& timing_;
  Engine engine_;
  PathGraph path_;
  Interconnect interconnect_;
  std::vector<PerPipe<PerWait<Cycles>>> waits_{workload_.tensors.size()};
  Fabric fabric_;
  std::function<void()> fold_path_ = [this] { fold_path(); };
  std::deque<ScalarUnit> cores_;
};

}  // namespace

Device::Device(const Chip& chip, MemoryModel model)
    : chip_(chip), timing_(timing_of(chip)), memory_(model(timing_.memory)) {}

TensorId Device::allocate(const Tensor& tensor) {
  memory_->add_tensor(tensor);
  return tensors_++;
}

RunCounters Device::launch(const Workload& workload, std::span<const TensorId> placed, const RunOptions& options) {
  return Task(*memory_, chip_, timing_, workload, placed, options).run();
}

RunCounters replay(const Chip& chip, const Workload& workload, const RunOptions& options, MemoryModel model) {
  Device device(chip, model);
  std::vector<TensorId> placed;
  placed.reserve(workload.tensors.size());
  for (const Tensor& tensor : workload.tensors) placed.push_back(device.allocate(tensor));
  if (!workload.warm_l2) return device.launch(workload, placed, options);
  const auto half = [&](double before) -> std::function<void(double)> {
    if (!options.progress) return nullptr;
    return [&options, before](double done) { options.progress(before + done / 2); };
  };
  device.launch(workload, placed, {.progress = half(0)});
  return device.launch(workload, placed, {.observer = options.observer, .progress = half(0.5)});
}

}  // namespace cubesim
