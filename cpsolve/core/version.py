"""The version of the package."""

__version__ = "0.1.0"
JSON_FORMAT = 1  # of all that is printed or stored as JSON
