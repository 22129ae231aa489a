"""Sharing work among processes, with the results, warnings and errors that one process has."""
