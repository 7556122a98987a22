#include "sim/served_order.h"

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "sim/simulate.h"

namespace cubesim {
namespace {

void run_with_senders(const Program& program, InstructionSink& sink, std::function<int(int)> next_sender) {
  CallbackSink relay([&](const Instruction& instruction, int /*line*/) { sink.emit_any(instruction); },
                     std::move(next_sender));
  program(relay);
}

}  // namespace

Plan in_served_order(Plan planned) {
  if (!planned.workload.polls) return planned;
  check_instruction_limit(planned);
  std::vector<CoreProgram>& programs = planned.workload.programs;
  std::vector<std::vector<int>> senders(programs.size());
  Workload noting = planned.workload;
  for (std::size_t core = 0; core < programs.size(); ++core) {
    noting.programs[core].program = [&, core](InstructionSink& sink) {
      senders[core].clear();  // Of the run that warms L2.
      run_with_senders(programs[core].program, sink,
                       [&](int turn) { return senders[core].emplace_back(sink.next_sender(turn)); });
    };
  }
  replay(planned.scenario.chip, noting, {});
  auto noted = senders.begin();
  for (CoreProgram& core : programs) {
    core.program = [program = core.program, lanes = *noted++](InstructionSink& sink) {
      run_with_senders(program, sink, [lane = lanes.begin()](int /*turn*/) mutable { return *lane++; });
    };
  }
  planned.workload.polls = false;
  return planned;
}

}  // namespace cubesim
