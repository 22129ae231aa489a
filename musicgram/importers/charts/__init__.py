"""A chart as it is written, and how it is played. Most formats fill one in and leave the rest."""
