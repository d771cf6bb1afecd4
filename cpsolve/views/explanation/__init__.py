"""An explanation as `text` for the terminal and as a `page`. They share their `words`."""
