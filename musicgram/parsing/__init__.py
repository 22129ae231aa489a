"""Semiring chart parsing. The parser knows no chords, durations or notes."""
