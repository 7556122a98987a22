#include "models/operators/kernel/kernel.h"

#include <fmt/format.h>

#include <limits>
#include <memory>

#include "models/input/limits.h"
#include "models/operators/kernel/code.h"

namespace cubesim {
namespace kernel {
namespace {

void settle_groups(Code& code, const Chip& chip) {
  if (code.programs.empty()) {
    throw TextError({code.source.start.line, code.source.start.column}, "the kernel has no program",
                    "Add one, such as aic(24) { ... }");
  }
  if (!code.programs.contains(CoreKind::kAiv)) return;
  CoreCode& aiv = code.programs.at(CoreKind::kAiv);
  const auto aic = code.programs.find(CoreKind::kAic);
  const bool one_each = aic != code.programs.end() && aic->second.cores == aiv.cores;
  if (aiv.per_group == 0) aiv.per_group = one_each ? 1 : chip.aivs / chip.aics;
  if (ceil_div(aiv.cores, aiv.per_group) <= chip.aics) return;
  throw TextError(aiv.spot, fmt::format("{} has {} groups, too few for {} AIVs with {} in each", chip.name, chip.aics,
                                        aiv.cores, aiv.per_group));
}

std::int64_t rehearse(const Code& code, const CoreId& core, std::int64_t& budget) {
  std::int64_t instructions = 0;
  CallbackSink counter([&](const Instruction& /*instruction*/, int /*line*/) { ++instructions; });
  try {
    run_code(code, core, counter, budget);
  } catch (TextError& error) {
    error.circumstances = fmt::format(" (core = {}{})", core.index, error.circumstances);
    throw;
  }
  return instructions;
}

Workload workload_of(const std::shared_ptr<const Code>& code) {
  Workload workload{.tensors = code->tensors, .source = {code, &code->source}};
  std::int64_t budget = limit_value(Limit::kInstructions);
  for (const auto& [kind, program] : code->programs) {
    for (int index = 0; index < program.cores; ++index) {
      const CoreId core{kind, index, index / program.per_group, index % program.per_group};
      workload.estimated_instructions += rehearse(*code, core, budget);
      workload.programs.push_back({core, [code, core](InstructionSink& sink) {
                                     std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();
                                     run_code(*code, core, sink, unlimited);
                                   }});
    }
  }
  return workload;
}

}  // namespace
}  // namespace kernel

Workload compile_kernel(const KernelSpec& kernel, const Chip& chip) {
  const std::string& file = kernel.source.start.file;
  try {
    const auto code = std::make_shared<kernel::Code>();
    code->source = kernel.source;
    code->given = kernel.constants;
    kernel::compile_source(*code, chip);
    kernel::settle_groups(*code, chip);
    kernel::check_buffers_fit(code->arrays, chip, file);
    return kernel::workload_of(code);
  } catch (const kernel::BoundsError& error) {
    throw KernelFault(fmt::format("{}{}:{}: out of bounds: {}{}.", file.empty() ? "line " : file + ":", error.spot.line,
                                  error.spot.column, error.what(), error.circumstances));
  } catch (const kernel::TextError& error) {
    throw InputError({file, error.spot.line, error.spot.column}, "kernel", error.what() + error.circumstances,
                     error.remedy);
  }
}

}  // namespace cubesim
