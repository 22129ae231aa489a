"""The mixture, against enumeration, simulation and the reference counts."""

import csv
import gzip
import itertools
import json
import math
import tarfile
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import musicgram as mg
import musicgram_chordtones as ct
from musicgram_chordtones.chords import DCML_TYPES, LINE, role_of
from musicgram_chordtones.harmonising import best_path
from musicgram_chordtones.inference import infer, named_tones, tally


def kind(name):
    return ct.ChordType(name, DCML_TYPES[name])


def log_probability(notes, shared):
    """The probability of (type, pitch, role) notes, one after another, by Pólya's urn."""
    seen, total = Counter(), 0.0
    for name, pitch, role in notes:
        group = "all" if shared else name
        total += math.log((seen["θ", group, role] + 1) / (seen["θ", group] + 2))
        total += math.log((seen[name, role, pitch] + 0.5) / (seen[name, role] + len(LINE) / 2))
        seen.update([("θ", group, role), ("θ", group), (name, role, pitch), (name, role)])
    return total


ROLES = ["chordtone", "ornament"]
NOTE = st.tuples(st.sampled_from("Mm"), st.integers(-1, 1), st.sampled_from([*ROLES, "unknown"]))


@given(st.lists(NOTE, min_size=1, max_size=7), st.booleans())
def test_evidence_is_exact_for_known_roles_and_else_a_bound(notes, shared):
    choices = [ROLES if role == "unknown" else [role] for _, _, role in notes]
    exact = np.logaddexp.reduce([
        log_probability([(*n[:2], role) for n, role in zip(notes, roles, strict=True)], shared)
        for roles in itertools.product(*choices)
    ])  # fmt: skip
    types, _, counts = tally([ct.ChordNotes("", kind(n), {(p, r): 1}) for n, p, r in notes])
    found = infer(counts, named_tones(types), [0] * len(types) if shared else None).evidence
    unknown = sum(len(choice) - 1 for choice in choices)
    assert exact - unknown - 1e-9 <= found <= exact + 1e-9


@pytest.mark.parametrize(
    ("pitch", "present", "role"),
    [
        (2, {2, 1}, "chordtone"),  # no neighbour
        (4, {4, -1}, "chordtone"),
        (-1, {4, -1}, "ornament"),
        (7, {7, 0}, "ornament"),  # a chromatic semitone
        (0, {0, -2}, "unknown"),
        (3, {3, -4}, "unknown"),
    ],
)
def test_roles_in_a_dominant_seventh(pitch, present, role):
    assert role_of(pitch, present, DCML_TYPES["Mm7"]) == role


def made_up(thetas):
    def profile(name, theta):
        tones = DCML_TYPES[name]
        inside = [(p in tones) + 0.3 * (p == 2) for p in LINE]
        outside = [(p in (-1, 2, 5)) + 0.5 * (p == 0) for p in LINE]
        counts = dict.fromkeys([*ROLES, "unknown"], 0)
        notes = [
            tuple(1e6 * share * n / sum(own) for n in own)
            for share, own in [(theta, inside), (1 - theta, outside)]
        ]
        return ct.Profile(name, tones, 1, counts, *notes)

    return ct.Profiles(tuple(itertools.starmap(profile, thetas.items())))


def test_known_parameters_are_recovered():
    truth = made_up({"M": 0.9, "m": 0.7, "Mm7": 0.5})
    fitted = ct.fit(ct.simulate(truth, chords=6000))
    for one in truth:
        found = fitted[one.chord_type]
        assert found.theta == pytest.approx(one.theta, abs=0.015)
        assert found.chordtone_profile == pytest.approx(one.chordtone_profile, abs=0.02)
        assert found.ornament_profile == pytest.approx(one.ornament_profile, abs=0.04)


def test_unknown_notes_move_theta():
    notes = {(0, "chordtone"): 100, (2, "ornament"): 100, (0, "unknown"): 800}
    (found,) = ct.fit([ct.ChordNotes("", kind("M"), notes)])
    assert (found.theta_known, found.theta) == pytest.approx((0.5, 0.9), abs=0.005)


@pytest.mark.parametrize(
    ("thetas", "clusters"),
    [
        ((0.6, 0.85, 0.6, 0.85), [{"M", "o"}, {"m", "Mm7"}]),
        ((0.8, 0.8, 0.8, 0.8), [{"M", "m", "o", "Mm7"}]),
        ((0.5, 0.6, 0.7, 0.8), [{"M"}, {"m"}, {"o"}, {"Mm7"}]),
    ],
)
def test_known_clusters_are_recovered(thetas, clusters):
    truth = made_up(dict(zip(["M", "m", "o", "Mm7"], thetas, strict=True)))
    found = ct.compare(ct.simulate(truth, chords=2000))
    assert list(map(set, found.best.clusters)) == clusters
    assert sum(model.probability for model in found.models) == pytest.approx(1)


def test_a_type_of_one_piece_alone_cannot_be_predicted():
    chords = [ct.ChordNotes.of(name, kind(name), DCML_TYPES[name]) for name in ("M", "m", "o")]
    assert set(ct.evaluate(chords).scores.values()) == {0}


@given(st.integers(0, 1000), st.integers(1, 5))
def test_the_best_path_agrees_with_enumeration(seed, steps):
    chance = np.random.default_rng(seed)
    fits, entering = chance.normal(size=(steps, 3)), -chance.random(3)

    def worth(path):
        entered = [state for state, _ in itertools.groupby(path)]
        return fits[range(steps), path].sum() + entering[entered].sum()

    best = max(map(worth, itertools.product(range(3), repeat=steps)))
    assert worth(best_path(fits, entering)) == pytest.approx(best)


def test_saved_profiles_open_whole_and_damaged_ones_are_refused(tmp_path):
    path = ct.load_profiles().write(tmp_path / "p.json")
    assert ct.load_profiles(path) == ct.load_profiles()
    path.write_text(path.read_text().replace('"chordtones":[', '"chordtones":[1,'))
    with pytest.raises(mg.ModelError, match="damaged"):
        ct.load_profiles(path)


@pytest.fixture(scope="module")
def mozart(note_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mozart")
    with tarfile.open(note_data / "chord-profiles" / "mozart-tsv.tar.gz") as archive:
        archive.extractall(folder)
    return ct.read_corpus(folder)


def test_each_chord_of_mozart_has_the_reference_notes(mozart, note_data):
    expected = defaultdict(dict)
    with gzip.open(note_data / "chord-profiles" / "chords.tsv.gz", "rt") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            expected[row["chord_id"]][int(row["fifth"]), row["note_type"]] = int(row["count"])
    assert len(mozart) == 15_030
    assert [chord.notes for chord in mozart] == list(expected.values())


def test_the_fit_has_the_reference_counts_and_is_what_is_shipped(mozart, note_data):
    reference = json.loads((note_data / "chord-profiles" / "reference.json").read_text())
    fitted, shipped = ct.fit(mozart), ct.load_profiles()
    assert len(fitted) == len(reference["chord_types"])
    for record in fitted.records():
        name = record["chord_type"]
        expected = reference["chord_types"][name]
        assert set(record["nominal_tones"]) == set(expected.pop("nominal_tones"))
        assert record["theta_known"] == expected.pop("theta")
        assert expected.items() <= record.items()
        assert shipped[name].chordtones == pytest.approx(fitted[name].chordtones, abs=0.01)


def test_profiles_beat_templates_on_held_out_movements(mozart):
    scores = ct.evaluate(mozart).scores
    assert scores.pop("profiles") > max(scores.values()) + 0.05
