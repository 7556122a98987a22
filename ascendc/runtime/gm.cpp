// GM and pinned host memory: mappings whose pages cost nothing until they hold something other than zeros.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "runtime.h"

namespace cubesim::recorder {
namespace {

constexpr Long kMargin = 1 << 16;  // After each mapping, so that an overrun is not taken for the next one's start.
constexpr Long kPiece = 1 << 14;
constexpr Long kSystemWorkspace = Long{1} << 30;  // Whatever a user's own workspace after it may need.

struct Allocation {
  std::uint8_t* start = nullptr;
  Long size = 0;
  wire::Int number = -1;  // -1 for the host's.
  Long used_in = -1;      // The last launch that has told of it.
  Long computed_from = 0, computed_to = 0;
};

struct Allocations {
  std::map<const std::uint8_t*, Allocation, std::greater<>> by_start;
  Long in_hbm = 0;
  wire::Int count = 1;  // The system's workspace is 0.
  Long launch = 0;
  Long version = 0;
};

Allocations& allocations() {
  static auto& all = *new Allocations;
  return all;
}

Allocation* find(const void* address) {
  const auto* pointer = static_cast<const std::uint8_t*>(address);
  const auto below = allocations().by_start.lower_bound(pointer);
  const bool is_inside = below != allocations().by_start.end() && pointer - below->first < below->second.size + kMargin;
  return is_inside ? &below->second : nullptr;
}

std::uint8_t* map(std::size_t size, wire::Int number) {
  if (size > static_cast<std::size_t>(chip().hbm_size)) return nullptr;
  void* memory =
      mmap(nullptr, size + kMargin, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  if (number != 0) madvise(memory, size, MADV_HUGEPAGE);  // Reading zeros then takes few page faults.
  auto* start = static_cast<std::uint8_t*>(memory);
  allocations().by_start[start] = {start, static_cast<Long>(size), number};
  return start;
}

void tell_of(const Site& at, Allocation& allocation, const char* name) {
  if (std::exchange(allocation.used_in, allocations().launch) == allocations().launch) return;
  send(at, wire::Allocation{allocation.number, name != nullptr ? text_id(name) : 0, allocation.size});
}

// Only pieces that differ are written.
void overwrite(void* target, std::size_t size, const std::uint8_t* source, bool advances) {
  Allocation* allocation = find(target);
  const bool is_gm = allocation != nullptr && allocation->number >= 0;
  for (std::size_t done = 0; done < size; done += kPiece) {
    std::uint8_t* to = static_cast<std::uint8_t*>(target) + done;
    const std::uint8_t* from = source + (advances ? done : 0);
    const std::size_t piece = std::min<std::size_t>(kPiece, size - done);
    if (std::memcmp(to, from, piece) == 0) continue;
    std::memmove(to, from, piece);
    if (is_gm) note_gm_change();
  }
  if (is_gm && static_cast<Long>(size) >= allocation->size) allocation->computed_to = allocation->computed_from;
}

}  // namespace

void* allocate_gm(std::size_t size) {
  Allocations& all = allocations();
  if (size > static_cast<std::size_t>(chip().hbm_size - all.in_hbm)) return nullptr;
  all.in_hbm += static_cast<Long>(size);
  note_gm_change();  // The address may have been another allocation's.
  return map(size, all.count++);
}

void* allocate_host(std::size_t size) { return map(size, -1); }

void free_memory(void* pointer) {
  const Allocation* allocation = find(pointer);
  if (allocation == nullptr || allocation->start != pointer) return;
  if (allocation->number >= 0) allocations().in_hbm -= allocation->size;
  munmap(pointer, allocation->size + kMargin);
  allocations().by_start.erase(static_cast<std::uint8_t*>(pointer));
}

std::uint8_t* system_workspace() {
  static std::uint8_t* const kWorkspace = map(std::min(kSystemWorkspace, chip().hbm_size / 16), 0);
  return kWorkspace;
}

void copy_bytes(void* target, const void* source, std::size_t size) {
  overwrite(target, size, static_cast<const std::uint8_t*>(source), true);
}

void set_bytes(void* target, int value, std::size_t size) {
  std::uint8_t piece[kPiece];
  std::memset(piece, value, sizeof piece);
  overwrite(target, size, piece, false);
}

Long gm_version() { return allocations().version; }
void note_gm_change() { ++allocations().version; }
void begin_gm_use() { ++allocations().launch; }

void name_allocation(const Site& at, const void* pointer, const char* name) {
  if (Allocation* allocation = find(pointer); allocation != nullptr && allocation->number >= 0)
    tell_of(at, *allocation, name);
}

wire::Address address_of(const Site& at, const Global& global) {
  if (global.pointer == nullptr) fault(at, "the GlobalTensor has no address: call SetGlobalBuffer first");
  Allocation* allocation = find(global.pointer);
  if (allocation == nullptr || allocation->number < 0) fault(at, "out of bounds: the address is in no tensor of GM");
  tell_of(at, *allocation, allocation->number == 0 ? "system_workspace" : nullptr);
  return {global.pointer - allocation->start, allocation->number, static_cast<std::int16_t>(global.type),
          global.bypasses_l2};
}

void mark_computed(const Global& global, Long size) {
  Allocation* allocation = find(global.pointer);
  if (allocation == nullptr) return;
  const Long offset = global.pointer - allocation->start;
  const bool is_first = allocation->computed_from == allocation->computed_to;
  allocation->computed_from = is_first ? offset : std::min(allocation->computed_from, offset);
  allocation->computed_to = is_first ? offset + size : std::max(allocation->computed_to, offset + size);
}

Long known_bytes(const std::uint8_t* pointer) {
  const Allocation* allocation = find(pointer);
  if (allocation == nullptr) return 0;
  const Long offset = pointer - allocation->start;
  const bool is_past = offset >= allocation->computed_to || allocation->computed_from == allocation->computed_to;
  return std::max<Long>(0, (is_past ? allocation->size + kMargin / 2 : allocation->computed_from) - offset);
}

}  // namespace cubesim::recorder
