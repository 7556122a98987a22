# What this family's code costs on A2. A fitted value here is where a fit starts; ../fitted/ holds where it ended.
copy_start_up_cycles: {value: 3000, origin: fitted, range: [200, 6000], source: asc-devkit examples}
