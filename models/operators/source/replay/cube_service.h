// The AIC's side of the Matmul API: it carries out calls with the loops that scenarios use.
#pragma once

#include <memory>

#include "models/operators/source/replay/products.h"

namespace cubesim::ascendc {

// Whoever makes the calls: the AIC's own code, or an AIV through its messages.
class Caller {
 public:
  virtual ~Caller() = default;
  [[nodiscard]] virtual const Product* upcoming(std::size_t skipped) const = 0;  // Null past the last.
  virtual const Product& take() = 0;                                             // Goes on to the next call.
  virtual void signal(const Product& product) = 0;                               // A result is in GM.
  [[nodiscard]] virtual int aiv() const { return 0; }
};

// An AIC's set counts on both AIVs, so each has its own id for each object.
inline std::uint8_t done_flag_of(const Product& product, int lane) {
  return static_cast<std::uint8_t>(product.setup.mode == MatmulMode::kDualMaster ? product.object
                                                                                 : 2 * product.object + lane);
}

// The tile that a call is about.
Tile tile_of(const Product& product, const MatmulJob& job);
// Where a tile goes, as the `index`-th of those that lie apart or as a part of the block.
GmRegion result_region(const Product& product, const wire::Matrix& c, const MatmulJob& job, const Block& tile,
                       std::int64_t index);

class CubeService {
 public:
  CubeService(const Products& products, int aic, InstructionSink& sink);
  CubeService(const CubeService&) = delete;
  CubeService& operator=(const CubeService&) = delete;
  ~CubeService();

  void serve(const Product& product, Caller& caller);
  void finish();

 private:
  class Loop;

  Loop& loop_for(const Product& product);

  const Products& products_;
  int aic_;
  InstructionSink& sink_;
  bool has_started_ = false;
  std::unique_ptr<Loop> loop_;  // Objects take turns in L1 and L0.
};

}  // namespace cubesim::ascendc
