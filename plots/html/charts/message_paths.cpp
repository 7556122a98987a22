#include "plots/html/charts/message_paths.h"

#include <iterator>
#include <map>
#include <tuple>

namespace cubesim::html {

// A flag fires once its pipe has drained, which may be after the next message was read. So flags are matched to
// messages by when they were issued.
std::vector<MessagePath> message_paths(const EventLog& events, Cycles end) {
  std::map<std::pair<int, Cycles>, MessagePath> by_reading;
  std::vector<Arrow> flags;
  events.for_each_arrow([&](const Arrow& arrow) {
    if (arrow.to.time > end || arrow.kind == Arrow::Kind::kFlag) return;
    if (arrow.kind == Arrow::Kind::kCrossCoreFlag) {
      flags.push_back(arrow);
    } else {
      by_reading[{arrow.to.core, arrow.to.time}] = {arrow};
    }
  });
  if (by_reading.empty()) return {};

  std::multimap<std::tuple<int, Pipe, Cycles>, Cycles> issue_of_sets;
  events.for_each_slice([&](const Slice& slice) {
    if (slice.start > end || !std::holds_alternative<CrossCoreSet>(slice.instruction)) return;
    issue_of_sets.insert({{slice.core, slice.pipe, slice.start}, slice.issued});
  });
  for (const Arrow& flag : flags) {
    const auto [first, last] = issue_of_sets.equal_range({flag.from.core, flag.from.pipe, flag.from.time});
    for (auto set = first; set != last; ++set) {
      const auto next = by_reading.upper_bound({flag.from.core, set->second});
      if (next == by_reading.begin()) continue;
      MessagePath& path = std::prev(next)->second;
      if (path.result || path.request.to.core != flag.from.core || path.request.from.core != flag.to.core) continue;
      path.result = flag;
      break;
    }
  }

  std::vector<MessagePath> paths;
  for (const auto& entry : by_reading) {
    if (entry.second.request.kind == Arrow::Kind::kMessage) paths.push_back(entry.second);
  }
  return paths;
}

}  // namespace cubesim::html
