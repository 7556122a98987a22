#include "sim/served_order.h"

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "sim/checks/checks.h"
#include "sim/simulate.h"

namespace cubesim {
namespace {

void run_with_senders(const Program& program, InstructionSink& sink, std::function<int(int)> next_sender) {
  CallbackSink relay(
      [&](const Instruction& instruction, int line) {
        sink.set_line(line);
        sink.emit_any(instruction);
      },
      std::move(next_sender));
  program(relay);
}

}  // namespace

Workload in_served_order(const Chip& chip, Workload workload) {
  if (!workload.polls) return workload;
  std::vector<CoreProgram>& programs = workload.programs;
  std::vector<std::vector<int>> senders(programs.size());
  Workload noting = workload;
  for (std::size_t core = 0; core < programs.size(); ++core) {
    noting.programs[core].program = [&, core](InstructionSink& sink) {
      senders[core].clear();  // Of the run that warms L2.
      run_with_senders(programs[core].program, sink,
                       [&](int turn) { return senders[core].emplace_back(sink.next_sender(turn)); });
    };
  }
  replay(chip, noting, {});
  auto noted = senders.begin();
  for (CoreProgram& core : programs) {
    core.program = [program = core.program, lanes = *noted++](InstructionSink& sink) {
      run_with_senders(program, sink, [lane = lanes.begin()](int /*turn*/) mutable { return *lane++; });
    };
  }
  workload.polls = false;
  return workload;
}

Plan in_served_order(Plan planned) {
  if (planned.workload.polls) check_instruction_limit(planned);
  planned.workload = in_served_order(planned.scenario.chip, std::move(planned.workload));
  return planned;
}

std::vector<std::string> check_users_workload(const Chip& chip, const Workload& workload) {
  const CheckOptions options{.source = workload.source.get()};
  if (!workload.source) return {};
  if (!workload.polls) return check_workload(chip, workload, options);
  check_workload(chip, workload, {.source = options.source, .max_instructions = 0});  // Before the machine sees it.
  Workload served;
  try {
    served = in_served_order(chip, workload);
  } catch (const KernelFault&) {
    check_workload(chip, workload, options);  // It words a deadlock better.
    throw;
  }
  return check_workload(chip, served, options);
}

}  // namespace cubesim
