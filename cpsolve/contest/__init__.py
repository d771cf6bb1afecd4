"""Problems that a judge sets: their inputs, rules and methods, and users' programs for them."""
