#include "models/operators/matmul/library/library.h"

#include <algorithm>
#include <array>
#include <string>

#include "models/operators/matmul/operator.h"

namespace cubesim {

std::vector<std::string> MatmulOperator::library_settings() const {
  const MatmulSpec& matmul = spec();
  if (runs_library(matmul) || matmul.schedule.epilogue != Epilogue::kNone) return {};
  return those_that_hold<std::string>({{true, "tiling={}"},
                                       {true, "schedule={template: library}"},
                                       {matmul.a.bypasses_l2, matmul.key("a.l2=normal")},
                                       {matmul.b.bypasses_l2, matmul.key("b.l2=normal")},
                                       {matmul.c.bypasses_l2, matmul.key("c.l2=normal")}});
}

std::vector<Change> changes_from_library() {
  const auto own_kernel = [](const std::string& meaning, const std::string& schedule) {
    return Change{meaning, {"tiling={}", "schedule={" + schedule + ", unit_flag: true, k_stagger: true}"}};
  };
  return {own_kernel("Write a kernel with MDL", "template: mdl, constant_tiling: true"),
          own_kernel("Write a kernel with CATLASS", "template: catlass, swizzle: true, preload: true")};
}

std::string library_phrases(const MatmulSpec& spec, std::span<const Tensor> tensors) {
  constexpr std::array kTitles{"the base kernel",
                               "A in L1",
                               "B in L1",
                               "the kernel for unaligned rows of C",
                               "A in strips",
                               "single-core split-K",
                               "deterministic split-K",
                               "the sliding window",
                               "stream-K"};
  const auto has = [&](const char* name) { return std::ranges::count(tensors, name, &Tensor::name) > 0; };
  const auto bypasses = [&](const char* name) {
    return std::ranges::any_of(tensors, [&](const Tensor& one) { return one.name == name && one.bypasses_l2; });
  };
  return phrases({{true, kTitles.at(static_cast<std::size_t>(spec.schedule.library_kernel.value()))},
                  {has("a_nz"), "the AIVs repack A first"},
                  {has("b_nz"), "the AIVs repack B first"},
                  {bypasses("a"), "A bypasses L2"},
                  {bypasses("b"), "B bypasses L2"}});
}

}  // namespace cubesim
