// How the checks' reports name cores, flags and lines.
#pragma once

#include <span>
#include <string>

#include "sim/checks/steps.h"

namespace cubesim::checks {

std::string core_text(const CoreId& core);  // "AIC 3"
std::string flag_text(const Step& step);    // "MTE2_MTE1, 0": the arguments of a set or a wait.
std::string times_text(std::size_t count);  // "once", "3 times"

// As the user's language has them: "data_copy" or "DataCopy"; "set_flag(V_MTE3, 0)" or "SetFlag<HardEvent::V_MTE3>(0)".
std::string spelt(const Steps& steps, std::string_view call);
std::string flag_call(const Steps& steps, std::string_view call, const Step& flag);

Location place_of(const Steps& steps, int line);
std::string heading(const Steps& steps, int line);  // "kernel.yaml:12: ", or nothing without a source.

// "line 12", or the step's number in its program where there are no lines.
std::string line_text(const Steps& steps, StepId id);
std::string lines_text(const Steps& steps, std::span<const StepId> ids);  // "lines 12 and 14": the first few.
// A row of a report: the line, the core and pipe, and the line's text.
std::string step_row(const Steps& steps, StepId id);

}  // namespace cubesim::checks
