"""Logistic regression on blocks of examples, which share some of their weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from musicgram_schemata.features import Table
from musicgram_schemata.surface import Flags, Floats


class Examples(NamedTuple):
    """Features by feature and example, and for each example its truth and how much it counts."""

    table: Table
    truth: Flags
    weight: Floats


def regression(blocks: Sequence[Examples], uses: Floats, prior: Floats) -> Floats:
    """Return the most probable rows of weights, each with a bias last.

    Parameters
    ----------
    uses
        By block and row: 1 if the row is added into the block's weights.
    prior
        The standard deviation of each weight, around 0.
    """

    def loss(flat: Floats) -> tuple[float, Floats]:
        total, slopes = float(flat @ flat) / 2, []
        summed = uses @ (prior * flat.reshape(prior.shape))
        for (table, truth, weight), row in zip(blocks, summed, strict=True):
            scores = (row[:-1].astype(table.dtype) @ table).astype(float) + row[-1]
            total += weight @ np.logaddexp(0, np.where(truth, -scores, scores))
            error = weight * (expit(scores) - truth)
            slopes.append(np.append(table @ error.astype(table.dtype), error.sum()))
        return total, flat + (prior * (uses.T @ slopes)).ravel()

    found = minimize(loss, np.zeros(prior.size), jac=True, method="L-BFGS-B", tol=1e-7)
    return np.asarray(prior * found.x.reshape(prior.shape))


def plain_regression(examples: Examples) -> Floats:
    """Return the weights of one block, and last its bias, under a prior that says little."""
    prior = np.full((1, len(examples.table) + 1), 10.0)
    return regression([examples], np.ones((1, 1)), prior).ravel()
