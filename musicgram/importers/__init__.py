"""From files, text and music21 streams to lead sheets: one small module for each format."""
