#include "models/results/totals.h"

#include <algorithm>
#include <type_traits>

namespace cubesim {
namespace {

// Calls `visit` with each pair of like numbers.
template <typename Value>
void for_each_number(Value& to, const Value& from, const auto& visit) {
  const auto members = [&](auto... member) { (for_each_number(to.*member, from.*member, visit), ...); };
  if constexpr (std::is_arithmetic_v<Value>) {
    visit(to, from);
  } else if constexpr (requires { to.count; }) {
    visit(to.count, from.count);
  } else if constexpr (std::is_same_v<Value, L2Counts>) {
    members(&Value::read_hits, &Value::read_misses, &Value::read_bypasses, &Value::write_hits, &Value::write_misses,
            &Value::write_bypasses);
  } else if constexpr (std::is_same_v<Value, CoreCounters>) {
    members(&Value::start, &Value::end, &Value::busy, &Value::instructions, &Value::gm_read, &Value::gm_written,
            &Value::fixpipe_written, &Value::l1_read, &Value::cube_work, &Value::l2, &Value::conflict_stall,
            &Value::messages_posted, &Value::message_wait);
  } else if constexpr (std::is_same_v<Value, RunCounters>) {
    members(&Value::task_duration, &Value::hbm_read, &Value::hbm_written, &Value::instructions, &Value::critical_path,
            &Value::critical_waits);
  } else {
    for (std::size_t i = 0; i < to.size(); ++i) for_each_number(to.at(i), from.at(i), visit);
  }
}

}  // namespace

bool is_same_core(const CoreId& one, const CoreId& other) {
  return one.kind == other.kind && one.group == other.group && one.lane == other.lane;
}

void CounterTotals::start_with(std::span<const CoreId> cores) {
  for (const CoreId& core : cores) sum_.cores.push_back({core});
}

void CounterTotals::add(const RunCounters& run, std::int64_t times) {
  const auto add_to = [times]<typename Number>(Number& sum, Number more) { sum += more * static_cast<Number>(times); };
  for_each_number(sum_, run, add_to);
  for (const CoreCounters& core : run.cores) {
    const auto same = std::ranges::find_if(
        sum_.cores, [&](const CoreCounters& known) { return is_same_core(known.core, core.core); });
    for_each_number(same != sum_.cores.end() ? *same : sum_.cores.emplace_back(CoreCounters{core.core}), core, add_to);
  }
}

void CounterTotals::add_gaps(Cycles time) {
  add_unexplained(time);
  sum_.critical_path[Cause::kLaunch] += time;
}

RunCounters CounterTotals::mean(std::int64_t runs) const {
  const auto divide = [runs]<typename Number>(Number& mean, Number sum) { mean = sum / static_cast<Number>(runs); };
  RunCounters mean = sum_;
  for_each_number(mean, sum_, divide);
  for (CoreCounters& core : mean.cores) for_each_number(core, core, divide);
  return mean;
}

}  // namespace cubesim
