"""Models as plain data: what their constraints mean, their linear form, and their wording."""
