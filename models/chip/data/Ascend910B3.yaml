name: Ascend910B3
architecture: 'a2'
clock_ghz: {value: 1.8, origin: documented, source: CANN platform files}
aics: {value: 20, origin: documented, source: CANN platform files}
aivs: {value: 40, origin: documented, source: CANN platform files}
l2_mib: {value: 192, origin: documented, source: CANN platform files}
hbm_gib: {value: 64, origin: documented, source: CANN platform files}
hbm_peak_tbps: {value: 1.6, origin: derived, source: asc-devkit guide}
hbm_rating_ratio: {value: 1.125, origin: derived, source: it streams as fast as the 910B1 in CATLASS's guide}
profiler_gm_to_l1_gibps: {value: 256.86, origin: documented, source: msopprof}
profiler_l0c_to_gm_gibps: {value: 203.66, origin: documented, source: msopprof}
profiler_gm_to_ub_gibps: {value: 214.11, origin: documented, source: msopprof}
profiler_ub_to_gm_gibps: {value: 181.75, origin: documented, source: msopprof}
