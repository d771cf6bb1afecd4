"""One module for each solver library, with the guards that it needs."""
