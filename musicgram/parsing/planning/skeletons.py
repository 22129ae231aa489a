"""The items and edges of a chart, with the rules that the factors outside its cells put on them."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from musicgram.parsing.planning.layouts import Layout, check_edges
from musicgram.parsing.planning.shapes import Spanwise
from musicgram.parsing.planning.tables import Numbers, RuleTable, runs, take
from musicgram.parsing.semirings import Array

_NONE = np.empty(0, np.intp)
_NO_SPLITS = np.empty((0, 0, 0), np.int32)


class Graph(NamedTuple):
    """The edges of each item: listed or, if `bounds` is empty, all the splits of its span."""

    spans: Array  # [item, start or end]
    item_at: Array  # [start, end], and the same at [end, start]
    of_span: Array  # [spanwise factor, start, end] -> that factor's category
    of_split: Array  # [spanwise factor, left category, right category] -> link
    bounds: Array  # [item] -> its first edge. An edge's link is its own number
    children: Array  # [left or right, edge] -> item
    sides: Array  # [item] -> the side on which its head should be; empty if any will do


class Skeleton(NamedTuple):
    """A graph, and each of some tables' rules in it. All those rules in a row are its links."""

    graph: Graph
    rules: list[Numbers]  # [table][link]
    categories: list[Numbers]  # [table][item]
    leaves: Numbers  # rows of item, terminal, and a link for each table
    roots: Numbers  # rows of item, and a link for each table
    leaf_items: int
    edges: int
    most_edges: int  # of one item
    places: Numbers | None = None  # for `Workspace`, if there are better ones than the items


def spanwise_skeleton(size: int, shapes: Sequence[Spanwise]) -> Skeleton:
    """Return the skeleton that has all spans, weighted by spanwise factors."""
    spans, item_at, places = _all_spans(size)
    count = max((len(shape.categories) for shape in shapes), default=0)
    of_span = np.empty((len(shapes), size + 1, size + 1), np.int32)
    of_split = np.empty((len(shapes), count, count), np.int32)
    leaves = np.arange(size)[None].repeat(2 + len(shapes), axis=0)
    rules, categories, starts, first = [], [], [], 0
    for factor, shape in enumerate(shapes):
        rules.append(np.concatenate([shape.leaf_rules, shape.rules, shape.start_rules]))
        leaves[2 + factor] += first
        links = np.arange(first + size, first := first + len(rules[-1]))
        of_span[factor] = shape.of_span
        of_split[factor][divmod(shape.pairs, len(shape.categories))] = links[: len(shape.rules)]
        starts.append(links[len(shape.rules) :].tolist())
        categories.append(shape.categories[shape.of_span[spans[:, 0], spans[:, 1]]])
    roots = np.array([*product([len(spans) - 1], *starts)], np.intp).reshape(-1, 1 + len(shapes))
    graph = Graph(spans, item_at, of_span, of_split, _NONE, np.empty((2, 0), np.int32), _NONE)
    return Skeleton(graph, rules, categories, leaves, roots.T, size, size**3 // 6, size, places)


@lru_cache(maxsize=48)
def _all_spans(size: int) -> tuple[Array, Array, Array]:
    """Order the spans by their end. An item's right children then come just before it, and need
    their places only so long. The places of its left children are side by side too."""
    ends, before = np.tril_indices(size + 1, -2)
    starts = np.concatenate([np.arange(size), ends - 2 - before])
    ends = np.concatenate([np.arange(1, size + 1), ends])
    item_at = np.zeros((size + 1, size + 1), np.int32)
    item_at[starts, ends] = item_at[ends, starts] = np.arange(len(starts))
    places = np.array([np.lexsort((ends, starts)).argsort(), starts + size * (ends - starts > 1)])
    return np.stack([starts, ends], axis=1).astype(np.int32), item_at, places


def listed_skeleton(
    table: RuleTable, terminals: Sequence[Hashable], layout: Layout, heads: bool
) -> Skeleton | None:
    """Return the packed forest of any grammar without unary rules, over the nodes of `layout`.

    Unless `heads` is true, return None if a rule names one.
    """
    first, count = np.zeros((2, len(layout.spans)), np.intp)  # the items of each node
    nodes, categories = _NONE, _NONE

    def number(at: Numbers, rules: Numbers) -> Numbers:
        """Make the items that these rules give at these nodes, in the order of their first rule."""
        nonlocal nodes, categories
        parents = take(table.parents, rules)
        _, firsts, which = np.unique(at << 32 | parents, return_index=True, return_inverse=True)
        items: Numbers = len(nodes) + firsts.argsort().argsort()[which]
        firsts.sort()
        own, offsets, counts = np.unique(at[firsts], return_index=True, return_counts=True)
        first[own], count[own] = len(nodes) + offsets, counts
        nodes = np.concatenate([nodes, at[firsts]])
        categories = np.concatenate([categories, parents[firsts]])
        return items

    listed = [(n, t, r) for n, t in layout.leaves.T.tolist() for r in table.leaf(terminals[t])]
    leaves = np.array(listed, np.intp).reshape(-1, 3).T.copy()
    leaves[0] = number(leaves[0], leaves[2])
    leaf_items, pairs = len(nodes), 0
    ahead = sum(level.shape[1] for level in layout.levels)
    edges = [np.empty((4, 0), np.int32)]  # rows of item, left, right and rule
    for parent, left, right in layout.levels:
        here = count[left] * count[right]
        # The splits ahead are taken to be as full as these, so that a refusal comes early.
        check_edges(pairs + int(here.sum()) * ahead // max(len(parent), 1))
        pairs, ahead = pairs + int(here.sum()), ahead - len(parent)
        pair, split = runs(np.zeros_like(here), here)
        lefts, rights = divmod(pair, count[right[split]])
        lefts, rights = lefts + first[left[split]], rights + first[right[split]]
        rules, pair = table.combine_all(categories[lefts], categories[rights])
        if not heads and take(table.heads, rules).any():
            return None
        items = number(parent[split[pair]], rules)
        made = np.array([items, lefts[pair], rights[pair], rules], np.int32)
        edges.append(made[:, items.argsort(kind="stable")])

    made = np.concatenate(edges, axis=1)
    tops = runs(first[layout.roots], count[layout.roots])[0].tolist()
    listed = [(item, rule, 0) for item in tops for rule in table.start(int(categories[item]))]
    roots = np.array(listed, np.intp).reshape(-1, 3).T[:2]
    rules = np.concatenate([made[3], leaves[2], roots[1]])
    leaves[2] = made.shape[1] + np.arange(leaves.shape[1])
    roots[1] = len(rules) - roots.shape[1] + np.arange(roots.shape[1])
    bounds = made[0].searchsorted(np.arange(len(nodes) + 1))
    sides = _NONE if layout.sides is None else layout.sides[nodes]
    spans, children = layout.spans[nodes].astype(np.int32), made[1:3].copy()
    graph = Graph(
        spans, np.empty((0, 0), np.int32), _NO_SPLITS, _NO_SPLITS, bounds, children, sides
    )
    roots = roots if layout.rooted else np.array([tops], np.intp)
    most = int(np.diff(bounds).max(initial=0))
    return Skeleton(graph, [rules], [categories], leaves, roots, leaf_items, made.shape[1], most)
