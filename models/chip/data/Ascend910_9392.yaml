name: Ascend910_9392
architecture: 'a2'
clock_ghz: {value: 1.85, origin: documented, source: CANN platform files}
aics: {value: 24, origin: documented, source: CANN platform files}
aivs: {value: 48, origin: documented, source: CANN platform files}
l2_mib: {value: 192, origin: documented, source: CANN platform files}
hbm_gib: {value: 64, origin: documented, source: CANN platform files}
hbm_peak_tbps: {value: 1.8, origin: documented, source: asc-devkit examples}
profiler_gm_to_l1_gibps: {value: 264, origin: documented, source: msopprof}
profiler_l0c_to_gm_gibps: {value: 209.32, origin: documented, source: msopprof}
profiler_gm_to_ub_gibps: {value: 220.06, origin: documented, source: msopprof}
profiler_ub_to_gm_gibps: {value: 186.8, origin: documented, source: msopprof}
