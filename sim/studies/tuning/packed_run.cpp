#include "sim/studies/tuning/packed_run.h"

#include <string>
#include <string_view>
#include <type_traits>

#include "sim/simulate.h"

namespace cubesim {
namespace {

// Calls `move` with the address and size of each plain part, in order, so one walk serves to write and to read. A
// container takes the size that `move` leaves. The bindings stop compiling when a counter is added.
template <typename Value>
void walk_bytes(Value& value, const auto& move) {
  const auto walk_all = [&](auto&... parts) { (walk_bytes(parts, move), ...); };
  if constexpr (std::is_trivially_copyable_v<Value>) {
    move(&value, sizeof value);
  } else if constexpr (std::is_same_v<Value, PackedRun>) {
    walk_all(value.lower_bound, value.counters, value.warnings);
  } else if constexpr (std::is_same_v<Value, RunCounters>) {
    auto& [duration, cores, read, written, instructions, path, waits, by_tensor] = value;
    walk_all(duration, cores, read, written, instructions, path, waits, by_tensor);
  } else if constexpr (std::is_same_v<Value, CoreCounters>) {
    auto& [core, start, end, busy, instructions, read, written, fixpipe, l1, cube, l2, stall, by_tensor, posted, wait] =
        value;
    walk_all(core, start, end, busy, instructions, read, written, fixpipe, l1, cube, l2, stall, by_tensor, posted,
             wait);
  } else {
    std::size_t size = value.size();
    walk_all(size);
    value.resize(size);
    for (auto& item : value) walk_all(item);
  }
}

}  // namespace

std::string PackedRun::bytes() const {
  std::string bytes;
  PackedRun copy = *this;
  walk_bytes(copy, [&](void* part, std::size_t size) { bytes.append(static_cast<const char*>(part), size); });
  return bytes;
}

PackedRun PackedRun::from_bytes(std::string_view bytes) {
  PackedRun run;
  walk_bytes(run,
             [&](void* part, std::size_t size) { bytes.remove_prefix(bytes.copy(static_cast<char*>(part), size)); });
  return run;
}

Result PackedRun::result(const Plan& planned) const {
  Result made = result_of(planned, counters);
  made.warnings = warnings;
  return made;
}

}  // namespace cubesim
