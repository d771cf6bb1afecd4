"""The minimum cut, minimum-cost flow or matching that a model of booleans is, if it is one."""
