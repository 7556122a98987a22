#include "cli/trace_options.h"

#include <utility>

#include "api/commands/timeline.h"

namespace cubesim {

TimelineScope timeline_scope(const Arguments& arguments, TimelineScope usual) {
  for (const Option& option : {kTraceWindowOption, kTraceCoresOption, kTraceLimitOption}) {
    if (arguments.has(option.name) && !arguments.has(kTraceOption.name) && !arguments.has(kHtmlOption.name)) {
      refuse_option(option.name, "there is no timeline for it to act on", "Add --trace PATH or --html PATH");
    }
  }
  return chosen_timeline(arguments, std::move(usual));
}

}  // namespace cubesim
