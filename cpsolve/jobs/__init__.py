"""The work of each command, written once for any problem. Jobs return data and print nothing."""
