"""The reference optimum, found independently of the runs."""
