// Runs a kernel's code for one core, and sends its instructions to a sink.
#include <fmt/format.h>

#include <cmath>

#include "models/base/interruption.h"
#include "models/input/limits.h"
#include "models/operators/kernel/code.h"

namespace cubesim::kernel {
namespace {

class Interpreter {
 public:
  Interpreter(const Code& code, const CoreId& core, InstructionSink& sink, std::int64_t& budget)
      : code_(code),
        program_(code.programs.at(core.kind)),
        sink_(sink),
        budget_(budget),
        limit_(static_cast<double>(budget)),
        values_{core.index, program_.cores, core.group, core.lane} {
    values_.resize(code.slots);
  }

  void run() {
    // The cores still to come are taken to be like this one.
    passes_ = static_cast<double>(program_.cores - values_.front());
    run(program_.body, program_.spot);
  }

  void operator()(const Call& call) {
    sink_.set_line(call.spot.line);
    sink_.emit_any(build_instruction(call, values_));
  }

  void operator()(const Assignment& assignment) { values_[assignment.slot] = evaluate(assignment.value, values_); }

  void operator()(const Conditional& conditional) {
    for (const Branch& branch : conditional.branches) {
      if (evaluate(branch.condition, values_) != 0) return run(branch.body, branch.condition.spot);
    }
  }

  void operator()(const Invocation& invocation) {
    std::size_t slot = invocation.procedure->first_slot;
    for (const Expression& argument : invocation.arguments) values_[slot++] = evaluate(argument, values_);
    run(invocation.procedure->body, invocation.spot);
  }

  void operator()(const Loop& loop) {
    const Integer first = evaluate(loop.first, values_);
    const Integer end = evaluate(loop.end, values_);
    const Integer step = evaluate(loop.step, values_);
    if (step < 1) throw TextError(loop.step.spot, fmt::format("a loop's step must be at least 1, not {}", step));
    if (first >= end) return;
    const double outer_passes = passes_;
    passes_ *= std::ceil((static_cast<double>(end) - static_cast<double>(first)) / static_cast<double>(step));
    Integer& variable = values_[loop.slot];
    try {
      for (variable = first; variable < end;) {
        run(loop.body, loop.spot);
        if (__builtin_add_overflow(variable, step, &variable)) break;
      }
    } catch (TextError& error) {
      error.circumstances.insert(0, fmt::format(", {} = {}", loop.name, variable));
      throw;
    }
    passes_ = outer_passes;
  }

 private:
  // The rounds of the enclosing loops tell at once that a block would run too often; the budget catches the rest.
  void run(const Block& block, Spot spot) {
    stop_if_interrupted();
    budget_ -= std::ssize(block.statements) + 1;
    if (budget_ < 0 || passes_ * block.weight > limit_) {
      refuse_over_limit(Limit::kInstructions, {code_.source.start.file, spot.line, spot.column}, "kernel",
                        budget_ < 0 ? "the kernel runs too many statements"
                                    : fmt::format("this would run about {:.2g} statements", passes_ * block.weight));
    }
    for (const Statement& statement : block.statements) std::visit(*this, statement.action);
  }

  const Code& code_;
  const CoreCode& program_;
  InstructionSink& sink_;
  std::int64_t& budget_;
  double limit_;
  std::vector<Integer> values_;
  double passes_ = 1;
};

}  // namespace

void run_code(const Code& code, const CoreId& core, InstructionSink& sink, std::int64_t& budget) {
  Interpreter(code, core, sink, budget).run();
}

}  // namespace cubesim::kernel
