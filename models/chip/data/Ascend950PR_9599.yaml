name: Ascend950PR_9599
base: Ascend950PR
clock_ghz: {value: 1.8, origin: documented, source: CANN platform files}
aics: {value: 36, origin: documented, source: CANN platform files}
aivs: {value: 72, origin: documented, source: CANN platform files}
