name: Ascend910B4
architecture: 'a2'
clock_ghz: {value: 1.65, origin: derived, source: read from boards; the platform file says 1.5}
aics: {value: 20, origin: documented, source: CANN platform files}
aivs: {value: 40, origin: documented, source: CANN platform files}
l2_mib: {value: 96, origin: documented, source: CANN platform files}
hbm_gib: {value: 32, origin: documented, source: CANN platform files}
hbm_peak_tbps: {value: 0.8, origin: derived, source: asc-devkit guide}
hbm_rating_ratio: {value: 1.125, origin: assumed, source: its peak comes from the same page as the 910B3's}
profiler_gm_to_l1_gibps: {value: 222, origin: documented, source: msopprof}
profiler_l0c_to_gm_gibps: {value: 190.7, origin: documented, source: msopprof}
profiler_gm_to_ub_gibps: {value: 195.27, origin: documented, source: msopprof}
profiler_ub_to_gm_gibps: {value: 176.75, origin: documented, source: msopprof}
