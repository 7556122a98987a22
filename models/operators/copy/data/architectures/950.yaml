# What this family's code costs on the 950. A fitted value here is where a fit starts; ../fitted/ holds where it ended.
copy_start_up_cycles: {value: 700, origin: fitted, range: [100, 3000], source: asc-devkit examples}
