"""Problem files, each as a user would write it. `cpsolve new` copies them."""
