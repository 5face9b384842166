from itertools import combinations

import numpy as np

from exhibit.studio.visitors.overlap import Overlap


def test_it_agrees_with_trying_every_few_visitors():
    chance, verdicts = np.random.default_rng(0), []
    for _ in range(60):
        groups, least = chance.random((chance.integers(3, 7), 12)) < 0.6, chance.integers(2, 5)
        overlap = Overlap(
            frozenset(("recipe", str(group), 0) for group in np.flatnonzero(visitor))
            for visitor in groups.T
        )
        rank = np.linalg.matrix_rank(groups)
        safe = all(
            np.linalg.matrix_rank(np.delete(groups, few, axis=1)) == rank
            for few in combinations(range(12), least - 1)
        )
        stretches = [("recipe", str(group), 0, 1) for group in range(len(groups))]
        assert Overlap.read(overlap.stored()).hides(stretches, least) == safe
        verdicts.append(safe)
    assert 10 < sum(verdicts) < 50
