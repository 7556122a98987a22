// What the runtime's files share, and users' programs do not see.
#pragma once

#include "cubesim/recorder.h"

namespace cubesim::recorder {

wire::TextId text_id(const char* text);  // It is sent the first time, and must outlive the program.
void flush();
inline constexpr int kRefusedStatus = 2;
// In a trial nothing is sent, and whatever would end the program ends only the trial.
void mute();
bool is_muted();

// Whether the running core has this memory or pipe. Outside a kernel it is a fault.
bool has(const Site& at, Memory memory);
bool has(const Site& at, Pipe pipe);

// Counts the changes to GM's bytes, so that a launch which finds them as before need not run again.
Long gm_version();
void note_gm_change();
void begin_gm_use();
void name_allocation(const Site& at, const void* pointer, const char* name);
// How many bytes from there on are real values, and not the results of arithmetic.
Long known_bytes(const std::uint8_t* pointer);

void reset_values();
void flush_scalar_accesses();
void forget_values(const wire::Span& span);
// `polls` is as it was before the copy counted as work.
void load_values(const Site& at, const Local& target, const Global& source, const Rows& rows, Long polls);
void store_values(const Global& target, const Local& source, const Rows& rows);
void copy_values(const wire::Span& target, const wire::Span& source);

void reset_queues();
void refuse_held_slots();

}  // namespace cubesim::recorder
