// What the API's calls are made of. The prebuilt runtime defines it, so a user's file compiles and runs quickly.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cubesim/wire.h"

namespace AscendC {
enum class TPosition : std::int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
}  // namespace AscendC

namespace cubesim::recorder {

using wire::Memory;
using wire::Pipe;
using wire::Type;
using Long = std::int64_t;

inline constexpr Long kBlockBytes = 32;
inline constexpr Long kRepeatBytes = 256;
inline constexpr Long kFractalBytes = 512;
inline constexpr Long kFractalRows = 16;

constexpr Long ceil_div(Long a, Long b) { return (a + b - 1) / b; }
constexpr Long round_up(Long a, Long multiple) { return ceil_div(a, multiple) * multiple; }

// As a last, defaulted parameter, it is where the call starts.
struct Site {
  explicit constexpr Site(const char* in_file = __builtin_FILE(), int on_line = __builtin_LINE())
      : file(in_file), line(on_line) {}
  // The same place, for flags that the user did not write.
  [[nodiscard]] constexpr Site implicit() const {
    Site marked = *this;
    marked.is_implicit = true;
    return marked;
  }

  const char* file;
  int line;
  bool is_implicit = false;
};

Memory memory_of(AscendC::TPosition position);

struct Elements {
  Type type = Type::kInt8;
  int bits = 8;

  [[nodiscard]] Long bytes(Long count) const { return (count * bits + 7) >> 3; }
};

struct Local : Elements {
  AscendC::TPosition position = AscendC::TPosition::MAX;
  Long address = 0;
  Long length = 0;  // In bytes.
  int slot = -1;    // Of a queue.

  [[nodiscard]] Local moved(Long distance) const;
  [[nodiscard]] wire::Span span(Long size) const;
  [[nodiscard]] Memory memory() const { return memory_of(position); }
};

struct Global : Elements {
  std::uint8_t* pointer = nullptr;
  Long elements = 0;
  bool bypasses_l2 = false;

  [[nodiscard]] Global moved(Long distance) const;
};

// The registers of the core that is being recorded.
struct Core {
  bool is_running = false;
  bool is_aic = false;
  Long block = 0, blocks = 1, lane = 0, lanes = 1;
  wire::Kind kind = wire::Kind::kUnknown;
  bool is_atomic = false;
  bool uses_hf32 = false;
  bool has_divided_by_zero = false;
  bool mask_counts = false;
  Long mask = 1 << 30;  // The elements of a repeat up to the last that is on; or the count.
  Long load_repeats = 1;
  Long matrices = 1, source_matrix_stride = 0, target_matrix_stride = 0;  // For copies out of L0C.
  wire::Span scales;
  std::uint32_t mutexes = 0;
  std::uint32_t flags_of_the_pair = 0;  // Cross-core ids that were set in mode 1.
  int matmul_objects = 0;
  Long polls = 0;  // Reads since the last work or write.
  int turns = 0;   // Of WaitPreBlock.
  void* pipe = nullptr;

  [[nodiscard]] Long index() const { return is_aic ? block : block * lanes + lane; }
};
extern Core core;

const wire::ChipFacts& chip();

void send(const Site& at, wire::Tag tag, const void* message, std::size_t size);
void receive(void* answer, std::size_t size);
template <typename Message>
void send(const Site& at, const Message& message) {
  send(at, Message::kTag, &message, sizeof message);
}

// Each text must outlive the program, and is sent once for each line.
void warn(const Site& at, const char* text);
void fail_assertion(const Site& at, const char* condition);
[[noreturn]] void refuse(const Site& at, const char* what);  // Names something that is not modelled.
[[noreturn]] void fault(const Site& at, const char* format, ...) __attribute__((format(printf, 2, 3)));

// Launches. A kernel's function only leaves its body here, and start() runs that on each core in turn.
struct Argument {
  const char* name;
  const void* bytes;
  std::size_t size;
  bool is_pointer;
};
struct Body {
  void* closure;
  void (*run)(const void* closure);
  void (*destroy)(void* closure);
};
void prepare(const char* name, wire::Kind kind, const Argument* arguments, std::size_t count, Body body);
void start(const Site& at, Long blocks);
void declare_kind(wire::Kind kind, bool is_default);
void note_work(bool on_cube);
void note_read_back();

// GM.
void* allocate_gm(std::size_t size);  // Null if the chip has no room.
void* allocate_host(std::size_t size);
void free_memory(void* pointer);
void copy_bytes(void* target, const void* source, std::size_t size);
void set_bytes(void* target, int value, std::size_t size);
std::uint8_t* system_workspace();
wire::Address address_of(const Site& at, const Global& global);
void mark_computed(const Global& global, Long size);

// These skip what the running kind of core does not have, as the chip does.
struct Rows {
  Long count = 1, bytes = 0, gm_stride = 0, local_stride = 0;
};
void copy_in(const Site& at, const Local& target, const Global& source, const Rows& rows);
void copy_in_to_nz(const Site& at, const Local& target, Long span, const Global& source, const Rows& rows);
void copy_out(const Site& at, const Global& target, const Local& source, const Rows& rows);

void move(const Site& at, wire::Span target, wire::Span source);
void multiply(const Site& at, const wire::Mmad& mmad);
void compute(const Site& at, const char* function, Type type, Long repeats, wire::Span target, wire::Span source = {},
             wire::Span second_source = {});
void flag(const Site& at, Pipe from, Pipe to, int id, bool waits);
void sync(const Site& at, Pipe from, Pipe to);
void barrier(const Site& at, Pipe pipe);

void mutex(const Site& at, Pipe pipe, int id, bool locks);
void control(const Site& at);

// Values. Those in GM and UB are real until arithmetic writes over them.
enum class Use : std::uint8_t { kRead, kWrite, kUpdate };  // A reference may be read or written.
void* touch(const Site& at, const Local& local, Long index, Use use);
void* touch(const Site& at, const Global& global, Long index, Use use);
std::uint64_t raw_address(const Local& local);
void fill_values(const wire::Span& target, const void* value, std::size_t size);
void warn_of_computed_value(const Site& at);
void forget_cached(const Site& at, const void* address);  // Null for all of the data cache.

// Queues and events.
struct Route {
  Pipe writer = Pipe::kVector, reader = Pipe::kVector;
};
Route route_of(AscendC::TPosition source, AscendC::TPosition target);

struct Queue {
  AscendC::TPosition position = AscendC::TPosition::MAX;
  Route route;
  int depth = 0;
  int first_slot = -1, slots = 0, next = 0;
};
enum class SlotState : std::uint8_t { kFree, kTaken, kQueued };

int take_event(const Site& at, Pipe from, Pipe to);
void release_event(Pipe from, Pipe to, int id);
void add_slots(const Site& at, Queue& queue, const void* pool, int count, Long address, Long size);
Local slot_of(const Site& at, const Queue& queue);
Local allocate(const Site& at, Queue& queue);
void enqueue(const Site& at, const Queue& queue, const Local& local, Route route);
Local dequeue(const Site& at, const Queue& queue);
void release(const Site& at, const Queue& queue, const Local& local);
int count_slots(const Queue& queue, SlotState state);
void hold_l0_flags(const Site& at, bool holds);
std::int32_t& tag_of(const Local& local);
void await_freed_slots(const Site& at, const Queue& queue);
void await_freed_slots(const Site& at, const void* pool);  // Null for all.

}  // namespace cubesim::recorder

namespace AscendC {
namespace recorder = ::cubesim::recorder;
namespace wire = ::cubesim::wire;
}  // namespace AscendC
