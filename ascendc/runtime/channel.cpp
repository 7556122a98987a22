// The program's end of its channel to cubesim.
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "runtime.h"

namespace cubesim::recorder {
namespace {

using Severity = wire::Problem::Severity;

std::array<char, 1 << 16> unsent;
std::size_t unsent_size = 0;
bool muted = false;
wire::Header last_call{};
wire::TextId texts_sent = 0;

void append(const void* bytes, std::size_t size) {
  if (unsent_size + size > unsent.size()) flush();
  std::memcpy(unsent.data() + unsent_size, bytes, size);
  unsent_size += size;
}

wire::TextId send_text(const char* text) {
  constexpr std::size_t kLongest = 4096;
  const wire::Header header{wire::Tag::kText};
  const wire::Text message{static_cast<wire::Int>(strnlen(text, kLongest))};
  append(&header, sizeof header);
  append(&message, sizeof message);
  append(text, message.length);
  return ++texts_sent;
}

[[noreturn]] void stop(const Site& at, Severity severity, const char* text) {
  send(at, wire::Problem{severity, send_text(text)});
  flush();
  _exit(severity == Severity::kRefusal ? kRefusedStatus : 1);
}

// Says where a program was when it crashed or was stopped.
void report_last_call(int signal) {
  if (signal == SIGTERM) flush_scalar_accesses();
  wire::Header header = last_call;
  header.tag = wire::Tag::kProblem;
  const wire::Problem problem{Severity::kLastSeen, 0};
  append(&header, sizeof header);
  append(&problem, sizeof problem);
  flush();
  raise(signal);
}

#ifdef __x86_64__
// The chip divides by zero without a trap, as Arm does, and idle cores of real kernels count on that.
void skip_division(int signal, siginfo_t* /*cause*/, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const std::uint8_t*>(registers[REG_RIP]);  // NOLINT(performance-no-int-to-ptr)
  int length = (code[0] & 0xf0) == 0x40 ? 1 : 0;
  if (!core.is_running || code[length] != 0xf7) {
    std::signal(signal, SIG_DFL);
    return report_last_call(signal);
  }
  const int mode = code[length + 1] >> 6;
  int base = code[length + 1] & 7;
  length += 2;
  if (mode != 3 && base == 4) base = code[length++] & 7;
  registers[REG_RIP] += length + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
  registers[REG_RDX] = std::exchange(registers[REG_RAX], 0);
  core.has_divided_by_zero = true;
}
#endif

// Before the program's own statics, which may already call the API.
__attribute__((constructor(101))) void open_channel() {
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = report_last_call;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM}) sigaction(signal, &action, nullptr);
#ifdef __x86_64__
  action.sa_sigaction = skip_division;
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  sigaction(SIGFPE, &action, nullptr);
#endif
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::atexit(flush);
}

}  // namespace

const wire::ChipFacts& chip() {
  static const wire::ChipFacts kFacts = [] {
    wire::ChipFacts facts{};
    if (read(wire::kChannel, &facts, sizeof facts) != sizeof facts) _exit(1);
    return facts;
  }();
  return kFacts;
}

void mute() { muted = true; }
bool is_muted() { return muted; }

void flush() {
  for (std::size_t done = 0; !muted && done < unsent_size;) {
    const ssize_t written = write(wire::kChannel, unsent.data() + done, unsent_size - done);
    if (written < 0 && errno != EINTR) _exit(1);
    done += written < 0 ? 0 : written;
  }
  unsent_size = 0;
}

wire::TextId text_id(const char* text) {
  static auto& ids = *new std::unordered_map<const char*, wire::TextId>;
  wire::TextId& id = ids[text];
  return id != 0 ? id : id = send_text(text);
}

void send(const Site& at, wire::Tag tag, const void* message, std::size_t size) {
  static const char* last_file = nullptr;
  if (tag != wire::Tag::kScalarAccesses) flush_scalar_accesses();
  last_call = {tag, at.file == last_file ? last_call.file : text_id(at.file), at.line, at.is_implicit};
  last_file = at.file;
  append(&last_call, sizeof last_call);
  append(message, size);
}

void receive(void* answer, std::size_t size) {
  chip();
  flush();
  while (read(wire::kChannel, answer, size) != static_cast<ssize_t>(size)) {
    if (errno != EINTR) _exit(1);
  }
}

void warn(const Site& at, const char* text) {
  static auto& given = *new std::set<std::tuple<const char*, int, const char*>>;
  if (given.emplace(at.file, at.line, text).second) send(at, wire::Problem{Severity::kWarning, send_text(text)});
}

void refuse(const Site& at, const char* what) { stop(at, Severity::kRefusal, what); }

void fault(const Site& at, const char* format, ...) {
  std::array<char, 1024> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  stop(at, Severity::kFault, text.data());
}

void fail_assertion(const Site& at, const char* condition) {
  if (core.is_running) return warn(at, "the assertion fails, which would stop the kernel on the chip");
  std::fprintf(stderr, "%s:%d: the assertion `%s' failed\n", at.file, at.line, condition);
  std::exit(1);
}

}  // namespace cubesim::recorder
