// Signals between cores: cross-core flags, and the arrival of messages.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "models/isa/workload.h"
#include "sim/engine/engine.h"
#include "sim/fifo.h"
#include "sim/machine/path_graph.h"

namespace cubesim {

struct Signal {
  Moment sent;
  int core = 0;
  Pipe pipe = Pipe::kScalar;
  bool quit = false;  // Of a message.
};

// A signal is delivered as soon as its time is known, which may be before that time. Cores are indices of programs.
class Interconnect {
 public:
  Interconnect(const Workload& workload, Engine& engine);

  void set_flag(const Signal& signal, int id, CrossCoreScope scope);
  void set_flag_of(int receiver, const Signal& signal, int id);
  void post_message(const Signal& signal);
  Fifo<Signal>& flag(int core, int id) { return inboxes_[core].flags[id]; }
  Fifo<Signal>& flag_from(int sender, int core, int id) { return inboxes_[core].flags_by_sender[{sender, id}]; }
  Fifo<Signal>& messages(int core, int lane) { return inboxes_[core].messages[lane]; }

  // A core that must know of all signals up to a time sets an alarm, and is notified when the others have got there.
  void set_alarm(int core, Cycles time) { alarms_[core] = time; }
  [[nodiscard]] bool has_alarm(int core) const { return alarms_.contains(core); }
  [[nodiscard]] Cycles next_alarm() const;
  void ring_alarms(Cycles time);

  void visit_moments(const MomentVisitor& visit);

 private:
  struct Inbox {
    std::array<Fifo<Signal>, kCrossCoreFlagIds> flags;
    std::array<Fifo<Signal>, 2> messages;
    std::map<std::pair<int, int>, Fifo<Signal>> flags_by_sender;
  };
  // Sets that count only once every one of `senders` has made its own.
  struct Gathering {
    std::vector<int> senders;
    std::vector<int> receivers;
    std::map<int, std::vector<Fifo<Signal>>> sets_by_id;
  };
  struct Routes {
    Gathering* group = nullptr;
    Gathering* all_of_kind = nullptr;
    int lane = 0;
  };

  void gather(Gathering& gathering, const Signal& signal, int id);

  Engine& engine_;
  std::vector<Inbox> inboxes_;
  std::vector<Routes> routes_;
  std::map<int, Cycles> alarms_;
  std::map<std::pair<CoreKind, int>, Gathering> gatherings_;  // By the senders' kind and group.
};

}  // namespace cubesim
