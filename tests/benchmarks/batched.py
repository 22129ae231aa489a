"""Inside and outside in plain NumPy, over a batch of padded tunes: a yardstick for `peers`.

Each takes lengths, leaves [tune, position, category], rules [tune, parent, left, right] and starts.
It returns the log of each tune's total and, if asked, the expected counts of the rules.
"""

import numpy as np


def _chart(lengths, leaves, starts, join, pass_down):
    tunes, size, count = leaves.shape
    by_start, by_end = np.zeros((2, tunes, size + 1, size + 1, count))
    by_start[:, :size, 1] = by_end[:, 1:, size - 1] = leaves

    def children(lefts, rights, width):
        return lefts[:, : size + 1 - width, 1:width], rights[:, width:, size + 1 - width : size]

    pairs = {}
    for width in range(2, size + 1):
        left, right = children(by_start, by_end, width)
        pairs[width] = left.swapaxes(-1, -2) @ right
        by_start[:, : size + 1 - width, width] = by_end[:, width:, size - width] = join(
            pairs[width]
        )
    totals = (by_start[np.arange(tunes), 0, lengths] * starts).sum(1)
    if pass_down:
        to_start, to_end = np.zeros((2, *by_start.shape))
        to_start[np.arange(tunes), 0, lengths] = starts / totals[:, None]
        for width in range(size, 1, -1):
            above = to_start[:, : size + 1 - width, width] + to_end[:, width:, size - width]
            to_pairs = pass_down(above, pairs[width])
            left, right = children(by_start, by_end, width)
            to_left, to_right = children(to_start, to_end, width)
            to_left += right @ to_pairs.swapaxes(-1, -2)
            to_right += left @ to_pairs
    return np.log(totals)


def dense_chart(lengths, leaves, rules, starts, counts):
    """For rules that all tunes share."""
    count = leaves.shape[2]
    matrix, uses = rules.reshape(count, -1), np.zeros((count, count**2))

    def join(pairs):
        return (pairs.reshape(-1, count**2) @ matrix.T).reshape(len(leaves), -1, count)

    def pass_down(above, pairs):
        uses[:] += above.reshape(-1, count).T @ pairs.reshape(-1, count**2)
        return (above.reshape(-1, count) @ matrix).reshape(pairs.shape)

    totals = _chart(lengths, leaves, starts, join, counts and pass_down)
    return totals, counts and uses.reshape(rules.shape) * rules


def headed_chart(lengths, leaves, rules, starts, counts):
    """For rules whose parent is one of their children."""
    own = np.arange(leaves.shape[2])
    rights = rules[:, own[None, :], own[:, None], own[None, :]]
    lefts = rules[:, own[:, None], own[:, None], own[None, :]] * (own[:, None] != own)
    by_left, by_right = np.zeros((2, *lefts.shape))

    def join(pairs):
        return np.einsum("tslr,tlr->tsl", pairs, lefts) + np.einsum("tslr,tlr->tsr", pairs, rights)

    def pass_down(above, pairs):
        by_left[:] += np.einsum("tsl,tslr->tlr", above, pairs)
        by_right[:] += np.einsum("tsr,tslr->tlr", above, pairs)
        return above[..., None] * lefts[:, None] + above[..., None, :] * rights[:, None]

    totals = _chart(lengths, leaves, starts, join, counts and pass_down)
    if not counts:
        return totals, None
    uses = np.zeros_like(rules)
    uses[:, own[None, :], own[:, None], own[None, :]] += by_right * rights
    uses[:, own[:, None], own[:, None], own[None, :]] += by_left * lefts
    return totals, uses
