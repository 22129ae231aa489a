"""A grammar that hears only three kinds of chord, and the interval to their goal."""

import musicgram as mg

FAMILY = {"7": "dominant", "sus": "dominant", "+": "dominant", "o7": "dominant"}
FAMILY |= dict.fromkeys(["m", "m6", "m7", "m^7", "%7"], "minor")


class Functions(mg.Grammar):
    def leaf(self, chord):
        family = FAMILY.get(chord.form, "major")
        yield mg.Rule((chord.root.pc, family), (family, "stop"))

    def combine(self, left, right):
        (left_root, left_family), (goal, family) = left, right
        interval = (left_root - goal) % 12
        yield mg.Rule(right, (family, (interval, left_family)), head="right")

    def outcomes(self, context):
        return 1 + 12 * 3


@mg.hookimpl
def register_grammars(register):
    register("functions", Functions())
