"""From files, text and music21 streams to lead sheets, trees and notes."""
