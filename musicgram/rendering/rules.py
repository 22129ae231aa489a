"""The commonest rules that a model has learned."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from musicgram.learning.grammar_model import GrammarModel
from musicgram.rendering.terminal import percent, table
from musicgram.rendering.text import printable


class Listed(NamedTuple):
    """The commonest outcomes of one context, each with its share of the context's `uses`."""

    grammar: str
    context: str
    uses: float
    outcomes: list[tuple[str, float]]


def likeliest(model: GrammarModel, contexts: int, outcomes: int) -> list[Listed]:
    """Return each grammar's most used contexts, in a musician's words."""
    found = []
    for name, grammar, _, counts, _ in model.factors:
        by_context: dict[Hashable, dict[Hashable, float]] = defaultdict(dict)
        for (context, outcome), count in sorted((counts or {}).items(), key=lambda row: -row[1]):
            by_context[context][outcome] = count
        totals = {context: math.fsum(own.values()) for context, own in by_context.items()}
        for context in sorted(filter(totals.get, totals), key=lambda c: -totals[c])[:contexts]:
            own = list(by_context[context].items())[:outcomes]
            words = [grammar.describe(context, outcome) for outcome, _ in own]
            shares = [(w[1], n / totals[context]) for w, (_, n) in zip(words, own, strict=True)]
            found.append(Listed(name, words[0][0], totals[context], shares))
    return found


def rules_text(listed: Iterable[Listed]) -> list[str]:
    """Return the lines that list some contexts."""
    lines = []
    for _, context, uses, outcomes in listed:
        lines += ["", f"{printable(context)} ({uses:,.0f} times)"]
        lines += table([[f"{percent(share):>6}", words] for words, share in outcomes], right=1)
    return lines
