// Each KFC message from its post to its result.
#pragma once

#include <optional>
#include <vector>

#include "models/results/event_log.h"

namespace cubesim::html {

struct MessagePath {
  Arrow request;
  // The first flag to reach the poster among those that the reader issued before it read another message.
  std::optional<Arrow> result;
};

// Of the part before `end`: reader by reader, in the order read.
std::vector<MessagePath> message_paths(const EventLog& events, Cycles end);

}  // namespace cubesim::html
