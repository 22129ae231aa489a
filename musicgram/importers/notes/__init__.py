"""Reading the notes of a score, for the note-level plugins."""
