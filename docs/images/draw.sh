#!/bin/sh
# Draw the pictures of the README and the docs, beside this file or in a given folder.
set -e
examples=$(cd "$(dirname "$0")/../examples" && pwd)
cd "${1:-$(dirname "$0")}"
cadence="C6 | C6 | D7 | D7 | Dm7 | G7 | C6 | C6"
musicgram analyze --chords "$cadence" -o cadence.svg
musicgram analyze --chords "$cadence" -o cadence-tree.svg --view tree
for name in waltz blues aaba; do musicgram analyze example:$name -o $name.svg; done
musicgram analyze example:blues -o blues-tree.svg --view tree
musicgram analyze example:ballad -o ballad-tree.svg --view tree
musicgram analyze example:bossa -o bossa-layers.svg --view layers
musicgram analyze example:minor -o minor-spans.svg --view spans
musicgram compare example:blues --model jazz --model pc+rhythm -o blues-compared.svg
musicgram chordtones show --type M --type m --type Mm7 --type o7 -o chordtones-profiles.svg
musicgram chordtones label example:blues -o chordtones-blues.svg
musicgram raga analyze --mode multani "7, 1 b3 #4 5 #4 7 b6 5 #4 b3 b2 1" -o raga.svg
musicgram protovoices analyze "$examples/phrase.abc" -o protovoices.svg
musicgram schemata find "$examples/galant.abc" -o galant-schemata.svg
