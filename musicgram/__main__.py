"""``python -m musicgram``."""

from musicgram.cli import main

main()
