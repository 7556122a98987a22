// KFC on the AIC: a server that takes its AIVs' requests.
#include "models/operators/matmul/modes/modes.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/templates.h"

namespace cubesim {
namespace {

class KfcServer final : public GmOutput {
 public:
  KfcServer(const MatmulJob& matmul, const CoreId& core, InstructionSink& target)
      : GmOutput(matmul, target),
        group_(core.group),
        cube_(matmul, core.index, target, resources_, *this),
        loop_(matmul.kind->make_loop(matmul, cube_)) {
    for (int lane = 0; lane < matmul.lanes; ++lane) {
      const std::int64_t caller = core.group * matmul.problem.callers_per_aic + lane;
      clients_.push_back({lane, {matmul, core.group, lane, target}, matmul.blocks.blocks_of(caller)});
    }
  }

  void run() {
    MessageRing::open_all(job(), group_, sink());
    // Start-up is mostly the fetching of cold code, which a second Matmul object does not repeat.
    sink().emit(ScalarWork{job().costs.start_up, ScalarPurpose::kStartUp});
    loop_->start();
    if (serves_whoever_is_ready(job())) {
      serve_whoever_is_ready();
    } else {
      while (serve_each_caller()) {
      }
    }
    for (Client& client : clients_) {
      if (client.has_quit) continue;
      client_ = &client;
      receive_end();
      receive();  // Quit.
    }
    loop_->finish();
  }

  void before_tile() override {
    if (is_tile_by_tile()) receive_request();
  }

  void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) override {
    if (is_tile_by_tile()) receive();  // GetTensorC.
    GmOutput::store(tile, l0c, unit_flag);
    ++tiles_stored_;
    if (job().schedule.iterate == Iterate::kAll) return;
    if (is_tile_by_tile() || tiles_stored_ < kMostAsyncSignals || tiles_stored_ == tiles_in_block_) signal_done();
  }

 private:
  struct Client {
    int lane = 0;
    MessageRing ring;
    BlockOrder::Cursor blocks;
    bool owes_end = false;
    bool has_quit = false;
  };

  [[nodiscard]] bool is_tile_by_tile() const {
    return job().schedule.iterate == Iterate::kTile && !job().schedule.async;
  }

  // One message for each visit to a ring, until both AIVs have quit.
  void serve_whoever_is_ready() {
    for (int turn = 0; !clients_[turn].has_quit || !clients_[1 - turn].has_quit; turn = 1 - client_->lane) {
      const bool is_alone = clients_[0].has_quit || clients_[1].has_quit;
      client_ = &clients_[is_alone ? static_cast<int>(clients_[0].has_quit) : sink().next_sender(turn)];
      if (client_->owes_end) {
        receive_end();
      } else if (const std::optional<Block> block = client_->blocks.next()) {
        serve(block);
      } else {
        receive();
        client_->has_quit = true;
      }
    }
  }

  // False once no AIV has a block left.
  bool serve_each_caller() {
    const auto callers = static_cast<std::size_t>(job().problem.callers_per_aic);
    std::array<std::optional<Block>, 2> blocks;
    for (std::size_t lane = 0; lane < callers; ++lane) blocks[lane] = clients_[lane].blocks.next();
    if (!blocks[0] && !blocks[1]) return false;
    for (std::size_t lane = 0; lane < callers; ++lane) {
      client_ = &clients_[lane];
      if (blocks[lane] || posts_fake_requests(job())) serve(blocks[lane]);
    }
    return true;
  }

  // An AIV posts End only once it has its result, so the server looks for it on its next visit. Until then it serves
  // the other AIV, unless Iterate holds the ring.
  void serve(const std::optional<Block>& block) {
    receive_end();
    if (!is_tile_by_tile()) receive_request();
    if (block) {
      tiles_stored_ = 0;
      tiles_in_block_ = TileWalk(job().tiling, *block).size();
      loop_->run(*block, std::nullopt);
    }
    if (job().schedule.iterate == Iterate::kAll) signal_done();
    client_->owes_end = !job().schedule.async;
    if (is_tile_by_tile()) receive_end();
  }

  void receive() { client_->ring.receive(); }

  void receive_request() {
    receive();
    if (group_says_ready(job())) sink().emit(CrossCoreWait{kReadyFlag});
  }

  void receive_end() {
    if (client_->owes_end) receive();
    client_->owes_end = false;
  }

  void signal_done() const { sink().emit(CrossCoreSet{Pipe::kFix, done_flag(client_->lane)}); }

  int group_;
  CoreResources resources_;
  CubeCore cube_;
  std::unique_ptr<BlockMmad> loop_;
  std::vector<Client> clients_;
  Client* client_ = nullptr;  // The one that is being served.
  std::int64_t tiles_stored_ = 0;
  std::int64_t tiles_in_block_ = 0;
};

}  // namespace

void run_kfc_server(const MatmulJob& job, const CoreId& core, InstructionSink& sink) {
  KfcServer(job, core, sink).run();
}

}  // namespace cubesim
