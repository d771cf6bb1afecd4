"""Methods and users' programs in child processes, under limits."""
