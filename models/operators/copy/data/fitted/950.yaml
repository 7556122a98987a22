copy_start_up_cycles: 919
