name: Ascend950PR
architecture: '950'
clock_ghz: {value: 1.65, origin: documented, source: CANN platform files}
aics: {value: 32, origin: documented, source: CANN platform files}
aivs: {value: 64, origin: documented, source: CANN platform files}
l2_mib: {value: 128, origin: documented, source: CANN platform files}
hbm_gib: {value: 128, origin: documented, source: CANN platform files}
hbm_peak_tbps: {value: 1.64, origin: documented, source: CANN platform files}
profiler_gm_to_l1_gibps: {value: 162.77, origin: documented, source: msopprof}
profiler_l0c_to_gm_gibps: {value: 130.21, origin: documented, source: msopprof}
profiler_gm_to_ub_gibps: {value: 163.13, origin: documented, source: msopprof}
profiler_ub_to_gm_gibps: {value: 131.76, origin: documented, source: msopprof}
