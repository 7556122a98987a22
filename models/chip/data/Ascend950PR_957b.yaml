name: Ascend950PR_957b
base: Ascend950PR
aics: {value: 28, origin: documented, source: CANN platform files}
aivs: {value: 56, origin: documented, source: CANN platform files}
l2_mib: {value: 112, origin: documented, source: CANN platform files}
hbm_gib: {value: 112, origin: documented, source: CANN platform files}
hbm_peak_tbps: {value: 1.43, origin: derived, source: 27/31 of the 950PR as in the platform files}
