"""An evaluator: does the model cut the tune in two where the reference does?"""

import musicgram as mg


def top_split(trial):
    def halves(tree):
        return [child.span for child in tree.children]

    return halves(trial.estimate) == halves(trial.reference)


@mg.hookimpl
def register_evaluators(register):
    register("top-split", top_split)
