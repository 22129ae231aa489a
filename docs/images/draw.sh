#!/bin/sh
# Draw the pictures of the README and the docs.
set -e
cd "$(dirname "$0")"
cadence="C6 | C6 | D7 | D7 | Dm7 | G7 | C6 | C6"
musicgram analyze example:waltz -o waltz.svg
musicgram analyze example:blues -o blues.svg
musicgram analyze example:blues -o blues-tree.svg --view tree
musicgram analyze --chords "$cadence" -o cadence.svg
musicgram analyze --chords "$cadence" -o cadence-tree.svg --view tree
