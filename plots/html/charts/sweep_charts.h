// A sweep's curves and heat map. One that has nothing to show comes back without views.
#pragma once

#include "models/reports/sweep.h"
#include "plots/html/chart.h"

namespace cubesim::html {

Chart sweep_curves_chart(const Sweep& sweep);
Chart sweep_heat_map_chart(const Sweep& sweep);

double duration_of(const SweepRow& row);  // Of a point that ran.
// The values that tell the point from the sweep's others: "chip.aics=8, l2=warm".
std::string point_text(const Sweep& sweep, const SweepRow& row);

}  // namespace cubesim::html
