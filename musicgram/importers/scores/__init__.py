"""Getting at a score's MusicXML, whether for its chords, for its notes or to write into it."""
