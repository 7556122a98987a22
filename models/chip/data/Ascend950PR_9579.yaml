name: Ascend950PR_9579
base: Ascend950PR
aics: {value: 28, origin: documented, source: CANN platform files}
aivs: {value: 56, origin: documented, source: CANN platform files}
hbm_peak_tbps: {value: 1.43, origin: assumed, source: 'as the 957b, which has as many cores; no stream timed on it passes 1.44'}
