#include "cli/failures.h"

#include <fmt/format.h>

#include "cli/progress.h"
#include "models/base/errors.h"

namespace cubesim {

void Failures::attempt(std::size_t scenario, const std::function<void()>& step) {
  if (has(scenario)) return;
  if (scenarios_ == 1) return step();
  try {
    return step();
  } catch (const InputError& error) {
    input_was_bad_ = true;
    print_error(error.what());
  } catch (const KernelFault& fault) {
    print_error(fault.what());
  }
  failed_.insert(scenario);
}

void Failures::finish(const std::string& outcome) const {
  if (!any()) return;
  const std::string problem = fmt::format("{} of {} scenarios did not run{}", failed_.size(), scenarios_, outcome);
  if (input_was_bad_) throw InputError({}, "", problem, "");
  throw KernelFault(problem + ".");
}

}  // namespace cubesim
