"""Wording an error that musicgram did not raise on purpose, such as one in a plugin's code."""

import os
import sys
import traceback
from pathlib import Path

import pluggy

from musicgram.errors import MusicgramError


def describe(error: BaseException) -> str:
    """Say in one line what an unexpected error is, and in which line of code it arose."""
    text = " ".join(str(error).split())
    if isinstance(error, MusicgramError | pluggy.PluginValidationError):
        return text
    frames = frames_of(error)
    # The line that a plugin's author can mend is the last one outside libraries and the host.
    libraries = (sys.base_prefix, sys.prefix, str(Path(__file__).parent) + os.sep, "<")
    own = [frame for frame in frames if not frame[0].startswith(libraries)] or frames
    place = f" ({Path(own[-1][0]).name}, line {own[-1][1]})"
    return f"{type(error).__name__}: {text}{'' if isinstance(error, SyntaxError) else place}"


def frames_of(error: BaseException) -> list[tuple[str, int | None]]:
    """Return the files and lines that an error has passed, in a worker if it comes from one."""
    here = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    return getattr(error, "worker_frames", here)
