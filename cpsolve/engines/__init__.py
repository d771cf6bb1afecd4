"""One module per solver library, holding the guards that the library needs."""
