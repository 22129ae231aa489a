"""The formats of lead sheets."""
