// cubesim as a kernel compiler's cost model: it prices tilings of a Matmul, and then instructions of its own.
#include <cubesim/api.h>

#include <iostream>
#include <string>

namespace api = cubesim::api;

// One AIV streams a tensor through SLOTS buffers in UB, and takes the exponential of each piece.
constexpr const char* kStreamedExp = R"(
chip: Ascend910B1
kernel: |
  const SLOTS = 1, WAIT = true
  tensor x: fp32[64, 8192]
  buffer ub: UB fp32[SLOTS, 8192]
  aiv(1) {
    for piece in 0..64 {
      let slot = piece % SLOTS
      if piece >= SLOTS { wait_flag(V_MTE2, slot) }
      data_copy(ub[slot], x[piece])
      if WAIT { set_flag(MTE2_V, slot); wait_flag(MTE2_V, slot) }
      exp(ub[slot], ub[slot])
      if piece + SLOTS < 64 { set_flag(V_MTE2, slot) }
    }
  }
)";

void show(const std::string& what, const api::Document& document) {
  const api::Prediction prediction = api::run(document);
  std::cout << what << ": " << prediction.summary.at("task_duration_us") << " us, bound by " << prediction.bound
            << '\n';
}

int main() {
  const api::Document matmul = api::parse("{chip: Ascend910B1, matmul: {m: 1024, n: 1024, k: 1024}}");
  for (const std::string base : {"[64, 64, 64]", "[128, 128, 64]", "[128, 256, 64]"})
    show("base " + base, matmul.with("tiling.base", base));

  const api::Document kernel = api::parse(kStreamedExp);
  show("1 slot", kernel);
  show("2 slots", kernel.with("constants.SLOTS", "2"));
  try {
    api::run(kernel.with("constants.WAIT", "0"));
  } catch (const cubesim::KernelFault& fault) {
    std::cout << "Without the forward flag:\n" << fault.what() << '\n';
  }
}
