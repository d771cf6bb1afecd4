"""An input whose format nobody told us: learnt from examples, and made smaller within it."""
