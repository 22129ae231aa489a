"""The command line. Results go to stdout; warnings and errors to stderr, one line each."""

from musicgram.cli.app import main

__all__ = ["main"]
