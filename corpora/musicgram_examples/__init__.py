"""The example lead sheets, which musicgram opens as ``example:NAME``."""
