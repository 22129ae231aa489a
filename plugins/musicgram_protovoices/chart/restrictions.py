"""Restrictions that leave out derivations which differ little from others. Each wraps any rules."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from musicgram_protovoices.chart.grammar import Content, Pair, Rules, Split, Unspread


class Restriction:
    """Rules whose transitions carry a mark. A subclass says which, and what that forbids."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def unfreeze(self, ties: Iterable[Pair]) -> tuple[Hashable, bool]:
        return self._rules.unfreeze(ties), False

    def unsplit(
        self, left: Content, before: Any, middle: Content, after: Any, right: Content
    ) -> Iterable[tuple[tuple[Hashable, bool], Split]]:
        found = self._rules.unsplit(left, before[0], middle, after[0], right)
        mark = self.marks_split(before[1])
        return (((parent, mark), split) for parent, split in found if self.allows_split(split))

    def unspread(self, left: Content, between: Any, right: Content) -> Unspread | None:
        allowed = self.allows_middle(between[1])
        return self._rules.unspread(left, between[0], right) if allowed else None

    def outer(self, child: Any, is_right: bool) -> tuple[Hashable, bool] | None:
        parent = self._rules.outer(child[0], is_right)
        if parent is None or not self.allows_outer(child[1], is_right):
            return None
        return parent, self.marks_outer(is_right)

    def marks_split(self, left_is_marked: bool) -> bool:
        """Tell whether the parent of a split is marked."""
        return False

    def marks_outer(self, is_right: bool) -> bool:
        """Tell whether a parent of a spread is marked."""
        return False

    def allows_split(self, split: Split) -> bool:
        """Tell whether a split is allowed."""
        return True

    def allows_middle(self, marked: bool) -> bool:
        """Tell whether a transition can be the middle child of a spread."""
        return True

    def allows_outer(self, marked: bool, is_right: bool) -> bool:
        """Tell whether a transition can be an outer child of a spread."""
        return True


class Leftmost(Restriction):
    """Each derivation has one order, so the left child of a spread waits for no earlier spread."""

    def marks_split(self, left_is_marked: bool) -> bool:
        return left_is_marked

    def marks_outer(self, is_right: bool) -> bool:
        return is_right

    def allows_outer(self, marked: bool, is_right: bool) -> bool:
        return is_right or not marked


class SplitFirst(Restriction):
    """The left and right children of a spread are never split."""

    def marks_split(self, left_is_marked: bool) -> bool:
        return True

    def allows_outer(self, marked: bool, is_right: bool) -> bool:
        return not marked


class RightBranching(Restriction):
    """The middle child of a spread is never the right parent of another."""

    def marks_outer(self, is_right: bool) -> bool:
        return is_right

    def allows_middle(self, marked: bool) -> bool:
        return not marked


class NoRepeatSplit(Restriction):
    """No split only repeats, since a spread can do the same."""

    def allows_split(self, split: Split) -> bool:
        kinds = {one.kind for one in split} - {"LeftRepeat", "RightRepeat", "FullRepeat"}
        return not (kinds <= {"RightRepeatOfLeft"} or kinds <= {"LeftRepeatOfRight"})


RESTRICTIONS: dict[str, Callable[[Rules], Rules]] = {
    "no-repeat-split": NoRepeatSplit,
    "right-branching": RightBranching,
    "split-first": SplitFirst,
}
