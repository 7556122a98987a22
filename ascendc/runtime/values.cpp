// The values that a kernel's control flow can read, and what reading them costs the scalar unit.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime.h"

namespace cubesim::recorder {
namespace {

constexpr Long kCacheLine = 64;
constexpr Long kLongestPlainStore = 1 << 14;  // Larger ones hold results, which no control flow reads.
constexpr Long kMostPolls = 1 << 25;
constexpr Long kReadsLikeATrip = 64;  // To GM.
constexpr std::size_t kMostLinesInARun = 16;

// Each block of UB holds its own bytes, stands for 32 B of GM that nobody has looked at yet, or holds a result.
constexpr std::uint8_t kComputedMark = 0;
const std::uint8_t* const kOwn = nullptr;
const std::uint8_t* const kComputed = &kComputedMark;

struct Run {
  Site at;
  wire::ScalarAccesses accesses;
};

std::vector<const std::uint8_t*> origins;
std::vector<Run> runs;
std::array<std::uintptr_t, 512> cached_lines;  // The data cache's 32 KiB.

Long ub_size() { return chip().memory_size[static_cast<int>(Memory::kUb)]; }

// Kernels cut an address in UB to 32 bits and take it for an offset, so the low bits of this one are zero.
std::uint8_t* ub() {
  static std::uint8_t* const kBytes = [] {
    constexpr Long kAlignment = Long{1} << 32;
    auto* range = static_cast<std::uint8_t*>(
        mmap(nullptr, 2 * kAlignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    std::uint8_t* start = range + (-reinterpret_cast<std::uintptr_t>(range) & (kAlignment - 1));
    mprotect(start, ub_size() + kFractalBytes, PROT_READ | PROT_WRITE);
    return start;
  }();
  return kBytes;
}

// The blocks that a span touches, as far as UB has them.
std::pair<Long, Long> blocks_of(Long offset, Long size) {
  const auto count = static_cast<Long>(origins.size());
  return {std::clamp<Long>(offset / kBlockBytes, 0, count),
          std::clamp<Long>(ceil_div(offset + size, kBlockBytes), 0, count)};
}

// Returns whether all of them are known.
bool fetch(Long offset, Long size) {
  bool known = true;
  for (auto [block, end] = blocks_of(offset, size); block < end; ++block) {
    known = known && origins[block] != kComputed;
    if (origins[block] == kOwn || origins[block] == kComputed) continue;
    std::memcpy(ub() + kBlockBytes * block, std::exchange(origins[block], kOwn), kBlockBytes);
  }
  return known;
}

void set_origins(Long offset, Long size, const std::uint8_t* origin) {
  const auto [first, end] = blocks_of(offset, size);
  if (first < end) std::fill(origins.begin() + first, origins.begin() + end, origin);
}

wire::ScalarAccesses& run_at(const Site& at, Use use) {
  const wire::Int writes = use != Use::kRead;
  for (Run& run : runs) {
    if (run.at.line == at.line && run.at.file == at.file && run.accesses.writes == writes) return run.accesses;
  }
  if (runs.size() == kMostLinesInARun) flush_scalar_accesses();
  return runs.emplace_back(Run{at, {0, 0, {}, writes}}).accesses;
}

// A core that keeps reading the same few bytes and changes nothing waits for another, which has not run yet.
void note_look(const Site& at, Long weight) {
  if ((core.polls += weight) >= kMostPolls) refuse(at, "polling GM for another core's write");
}

void note_scalar_access(const Site& at, const void* address, Use use) {
  constexpr std::ptrdiff_t kNear = 4096;
  static const char* anchor = nullptr;
  const auto* place = static_cast<const char*>(address);
  if (use != Use::kWrite && place > anchor - kNear && place < anchor + kNear) return note_look(at, 1);
  anchor = place;
  core.polls = 0;
}

}  // namespace

void reset_values() {
  origins.assign(core.is_aic ? 0 : ceil_div(ub_size(), kBlockBytes), kOwn);
  cached_lines.fill(0);
}

void flush_scalar_accesses() {
  for (const Run& run : runs) send(run.at, run.accesses);
  runs.clear();
}

void forget_cached(const Site& at, const void* address) {
  note_look(at, kReadsLikeATrip);
  if (address == nullptr) return cached_lines.fill(0);
  cached_lines[reinterpret_cast<std::uintptr_t>(address) / kCacheLine % cached_lines.size()] = 0;
}

void forget_values(const wire::Span& span) {
  if (span.memory == Memory::kUb) set_origins(span.offset, span.size, kComputed);
}

void fill_values(const wire::Span& target, const void* value, std::size_t size) {
  if (core.is_aic || target.offset + Long{target.size} > ub_size()) return;
  set_origins(target.offset, target.size, kOwn);
  std::uint8_t* start = ub() + target.offset;
  std::memcpy(start, value, size);
  for (auto done = static_cast<Long>(size); done < target.size; done *= 2)
    std::memcpy(start + done, start, std::min(done, target.size - done));
}

void load_values(const Site& at, const Local& target, const Global& source, const Rows& rows, Long polls) {
  static const std::uint8_t* last_source = nullptr;
  if (std::exchange(last_source, source.pointer) == source.pointer && polls > 0) note_look(at, polls + kReadsLikeATrip);
  const bool is_known = known_bytes(source.pointer) >= (rows.count - 1) * rows.gm_stride + rows.bytes;
  for (Long row = 0; row < rows.count; ++row) {
    const Long offset = target.address + row * rows.local_stride;
    const std::uint8_t* from = source.pointer + row * rows.gm_stride;
    if (!is_known || offset + rows.bytes > ub_size()) {
      set_origins(offset, rows.bytes, kComputed);
    } else if (offset % kBlockBytes != 0) {
      fetch(offset, rows.bytes);
      set_origins(offset, rows.bytes, kOwn);
      std::memcpy(ub() + offset, from, rows.bytes);
    } else {
      for (auto [block, end] = blocks_of(offset, rows.bytes); block < end; ++block, from += kBlockBytes)
        origins[block] = from;
    }
  }
}

void store_values(const Global& target, const Local& source, const Rows& rows) {
  const Long reach = (rows.count - 1) * rows.gm_stride + rows.bytes;
  const Long span = (rows.count - 1) * rows.local_stride + rows.bytes;
  const bool is_plain = !core.is_aic && !core.is_atomic && rows.count * rows.bytes <= kLongestPlainStore &&
                        source.address + span <= ub_size() && known_bytes(target.pointer) >= reach;
  if (!is_plain || !fetch(source.address, span)) return mark_computed(target, reach);
  for (Long row = 0; row < rows.count; ++row)
    copy_bytes(target.pointer + row * rows.gm_stride, ub() + source.address + row * rows.local_stride, rows.bytes);
}

void copy_values(const wire::Span& target, const wire::Span& source) {
  const bool fits = Long{std::max(target.offset, source.offset)} + source.size <= ub_size();
  if (!fits || source.size > kLongestPlainStore || !fetch(source.offset, source.size)) return;
  std::memmove(ub() + target.offset, ub() + source.offset, source.size);
  set_origins(target.offset, source.size, kOwn);
}

std::uint64_t raw_address(const Local& local) {
  if (local.memory() != Memory::kUb) return local.address;
  fetch(local.address, local.length);
  return reinterpret_cast<std::uintptr_t>(ub() + local.address);
}

void warn_of_computed_value(const Site& at) {
  warn(at, "this reads a result of arithmetic, which is not computed; control flow that depends on it may go wrong");
}

void* touch(const Site& at, const Local& local, Long index, Use use) {
  static std::uint64_t nowhere = 0;
  if (local.memory() != Memory::kUb) refuse(at, "GetValue or SetValue outside GM and UB");
  if (!has(at, Memory::kUb)) return &(nowhere = 0);
  const Long offset = local.address + index * local.bits / 8;
  const Long size = local.bytes(1);
  if (offset + size > ub_size()) fault(at, "out of bounds: byte %ld of UB, which has %ld B", offset, ub_size());
  if (origins[offset / kBlockBytes] != kOwn && !fetch(offset, size)) {
    if (use != Use::kWrite) warn_of_computed_value(at);
    std::memset(ub() + offset / kBlockBytes * kBlockBytes, 0, kBlockBytes);
    if (use != Use::kRead) set_origins(offset, size, kOwn);
  }
  wire::ScalarAccesses& run = run_at(at, use);
  note_scalar_access(at, ub() + offset, use);
  ++run.count;
  const bool is_first = run.span.size == 0;
  const Long from = is_first ? offset : std::min<Long>(run.span.offset, offset);
  const Long to = is_first ? offset + size : std::max<Long>(run.span.offset + run.span.size, offset + size);
  run.span = {Memory::kUb, static_cast<wire::Int>(from), static_cast<wire::Int>(to - from)};
  return ub() + offset;
}

void* touch(const Site& at, const Global& global, Long index, Use use) {
  const Global element = global.moved(index * global.bits / 8);
  address_of(at, element);
  if (use != Use::kWrite && known_bytes(element.pointer) == 0) warn_of_computed_value(at);
  if (use != Use::kRead) note_gm_change();
  const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(element.pointer) / kCacheLine;
  const bool misses = std::exchange(cached_lines[line % cached_lines.size()], line) != line;
  note_scalar_access(at, element.pointer, use);
  wire::ScalarAccesses& run = run_at(at, use);
  ++run.count;
  run.cache_misses += misses ? 1 : 0;
  return element.pointer;
}

}  // namespace cubesim::recorder
