name: Ascend950PR_9579
base: Ascend950PR
aics: {value: 28, origin: documented, source: CANN platform files}
aivs: {value: 56, origin: documented, source: CANN platform files}
