"""The formats that hold trees as well as chords."""
