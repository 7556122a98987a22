// What differs between SimGrid 3.30 and 4.x, and the one thing that cubesim needs beyond their installed headers.
#pragma once

#include <simgrid/version.h>

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>

#if __has_include(<simgrid/simcall.hpp>)
#include <simgrid/simcall.hpp>
#else
#include <simgrid/simix.hpp>
#endif

namespace simgrid::kernel::context {

// SimGrid notes for each thread whose stack it is on, and only the thread that started it has such a note. The library
// exports these two, but does not install their header.
class Context {
 public:
  static Context* self();
  static void set_current(Context* self);
};

}  // namespace simgrid::kernel::context

namespace cubesim {

inline simgrid::s4u::Host* make_only_host() {
#if SIMGRID_VERSION_MAJOR >= 4
  simgrid::s4u::NetZone* zone = simgrid::s4u::Engine::get_instance()->get_netzone_root();
  simgrid::s4u::Host* host = zone->add_host("die", 1.0);
#else
  simgrid::s4u::NetZone* zone = simgrid::s4u::create_empty_zone("chip");
  simgrid::s4u::Host* host = zone->create_host("die", 1.0);
#endif
  zone->seal();
  return host;
}

template <typename Code>
void in_simgrid_kernel(Code code) {
#if SIMGRID_VERSION_MAJOR == 3 && SIMGRID_VERSION_MINOR < 31
  simgrid::kernel::actor::simcall(code);
#else
  simgrid::kernel::actor::simcall_answered(code);
#endif
}

}  // namespace cubesim
