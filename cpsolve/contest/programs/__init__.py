"""Users' programs: built, run under limits, and cleaned up after."""
