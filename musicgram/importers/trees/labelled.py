"""Trees that say where their heads are by their labels alone."""

import msgspec

from musicgram.errors import InputError
from musicgram.music.tree import Tree


class Node(msgspec.Struct):
    """A chord, or a constituent with the label of its head."""

    label: str
    children: list[Node] = []


def tree_of(root: Node) -> Tree:
    """Read a tree. A star marks an open constituent, and a doubled chord is right-headed."""
    order, waiting = [], [root]
    while waiting:
        order.append(node := waiting.pop())
        waiting += node.children
    built: list[Tree] = []
    leaves = 0
    for node in reversed(order):
        label = node.label.rstrip("*")
        if not node.children:
            built.append(Tree.leaf(label, leaves))
            leaves += 1
        elif len(node.children) == 2:
            right, left = built.pop(), built.pop()
            if label not in (left.label, right.label):
                raise InputError(f"in its tree, {label!r} is the label of neither of its children.")
            built.append(Tree.join(left, right, "right" if label == right.label else "left"))
            built[-1].open = node.label.endswith("*")
        elif len(node.children) > 2:
            raise InputError(f"in its tree, {label!r} has more than two children. Bracket them.")
    return built[0]
