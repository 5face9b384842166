import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from exhibit.learn.categories import Categories
from exhibit.learn.features import Scenes, Standard
from exhibit.learn.lessons import held_out, learn_categories, learn_context, learn_number
from exhibit.learn.mixture import expected, fit_mixtures


def scenes(signal, naturalness=0.9, seed=0):
    """Every feature is the signal under noise."""
    random = np.random.default_rng(seed)
    parts = (signal[:, None] + random.normal(0, 0.3, (len(signal), n)) for n in (20, 10, 4))
    return Scenes(*parts, np.broadcast_to(naturalness, len(signal)))


def test_em_recovers_a_piecewise_linear_relation():
    random = np.random.default_rng(1)
    inputs = random.uniform(-3, 3, (900, 2))
    outputs = np.interp(inputs[:, 0], [-3, -1, 1, 3], [0, 4, -2, 1]) + 0.5 * inputs[:, 1]
    experts = fit_mixtures(inputs, outputs + random.normal(0, 0.1, 900), np.ones(900), 3)[0]
    slopes = [each.slopes for each in sorted(experts, key=lambda each: each.centre[0])]
    assert slopes == pytest.approx(np.array([[2, 0.5], [-3, 0.5], [1.5, 0.5]]), abs=0.2)
    assert np.abs(expected(experts, inputs)[0] - outputs).mean() < 0.15


def test_natural_and_man_made_scenes_may_follow_opposite_laws():
    signal, natural = np.linspace(-1, 1, 120), np.arange(120) % 2
    lesson = learn_number(scenes(signal, natural), np.where(natural, signal, -signal))
    found = lesson.label(scenes(np.array([0.6, 0.6]), np.array([1, 0]), seed=1))
    assert found["label"] == pytest.approx([0.6, -0.6], abs=0.15)
    assert lesson.scores[0].value < lesson.scores[0].constant / 4


def test_categories_agree_with_scikit_learn():
    labels = np.arange(60) % 3
    known, new = scenes(labels * 0.2), scenes(labels * 0.2, seed=1)
    standard = Standard(known, colour=True)
    peer = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.6).fit(standard(known), np.eye(3)[labels])
    ours = Categories(known, labels).chances(new)
    assert np.array_equal(ours.argmax(axis=1), peer.predict(standard(new)).argmax(axis=1))


def test_labels_with_no_signal_score_as_chance_and_are_unsure():
    blank = np.zeros(200)
    lesson = learn_categories(scenes(blank), ["a", "b"] * 100)
    assert lesson.scores[0].value < 0.62
    assert lesson.label(scenes(blank, seed=1))["confidence"].mean() < 0.62
    number = learn_number(scenes(blank), np.arange(200.0))
    assert number.scores[0].value > 0.95 * number.scores[0].constant
    assert number.label(scenes(blank, seed=1))["confidence"].mean() < 0.15


def test_no_guess_sees_its_own_example():
    targets = np.arange(1.0, 24)

    def guesses(known, unseen):
        return np.where(np.isin(targets[unseen], targets[known]), 0, targets[unseen])

    assert np.array_equal(held_out(targets, guesses), targets)


def test_context_gives_presence_scale_and_height():
    signal = np.linspace(-2, 2, 100)
    boxes = np.column_stack([0.03 * 5**signal, 0.6 - 0.2 * signal])
    boxes[signal < 0] = np.nan
    found = learn_context(scenes(signal), boxes).label(scenes(np.array([-1.5, 1]), seed=1))
    assert list(found["label"]) == ["no", "yes"]
    assert found["presence"][0] < 0.2 < 0.8 < found["presence"][1]
    assert (found["scale"][1], found["height"][1]) == pytest.approx((0.15, 0.4), rel=0.2)
