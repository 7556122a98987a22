#include <gtest/gtest.h>

#include <array>

#include "sim/machine/machine.h"
#include "tests/support/listed_workload.h"
#include "tests/support/round_chip.h"

namespace cubesim {
namespace {

TEST(Device, ALaunchFindsWhatAnEarlierOneLeftInL2AtTheSameAddresses) {
  const Chip chip = round_chip();
  const Workload reader{.tensors = {wide_tensor()}, .programs = {listed(aic_number(0), {copy_to_l1(wide_rows(0, 8))})}};
  Device device(chip);
  const std::array first{device.allocate(wide_tensor())};
  EXPECT_EQ(device.launch(reader, first).hbm_read, 4_KiB);
  const std::array second{device.allocate(wide_tensor())};
  EXPECT_EQ(device.launch(reader, second).hbm_read, 4_KiB);
  EXPECT_EQ(device.launch(reader, first).hbm_read, 0_B);
}

}  // namespace
}  // namespace cubesim
