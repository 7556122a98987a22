copy_start_up_cycles: 5160
