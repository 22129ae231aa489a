"""A semiring: how likely is the least likely choice, in the tree where that is likeliest?"""

import numpy as np

import musicgram as mg

WEAKEST_LINK = mg.Semiring(np.maximum, np.minimum, zero=0.0, one=1.0, lift=np.exp)


@mg.hookimpl
def register_semirings(register):
    register("weakest-link", WEAKEST_LINK)
