"""Format 1, written out from its description. Every release must open this, unedited."""

import io
import json
import sqlite3
from contextlib import closing

import numpy as np
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from exhibit.combine.moments import MOMENTS
from exhibit.core.draw import Layer
from exhibit.store.visitors.arrays import byte_planes, from_byte_planes
from exhibit.studio.visitors.sums import VisitorSums
from tests.studio.visitors.kiosk import MONDAY, Kiosk, frame_of, seen

SCHEMA = """
CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE seals (name TEXT PRIMARY KEY, key BLOB NOT NULL);
CREATE TABLE kept (serial INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER, code TEXT UNIQUE,
    held INTEGER, joined REAL, since REAL, keep REAL, about TEXT, picture TEXT, key BLOB);
CREATE TABLE visits (serial INTEGER PRIMARY KEY, token TEXT UNIQUE, number INTEGER, code TEXT,
    held INTEGER);
PRAGMA user_version = 1;
"""
KEY = bytes(range(32))
BY_MOOD = '{"field": {"bins": null, "name": "mood"}}'


def write_format_1(data):
    folder, then = data / "visitors" / "us", MONDAY.timestamp()
    (folder / "sealed").mkdir(parents=True)

    def seal(name, piece, **arrays):
        np.savez(buffer := io.BytesIO(), **arrays)
        sealed = AESGCM(KEY).encrypt(bytes(12), buffer.getvalue(), piece.encode())
        (folder / "sealed" / f"{name}.{piece}").write_bytes(bytes(12) + sealed)

    total = sum(frame_of(number).astype(int) for number in (0, 0, 1, 2, 3))
    planes = {"total0": (total % 256).astype("u1"), "total1": (total // 256).astype("u1")}
    seal("aa", "value", count=5, white=255, **planes)
    seal("aa", "detail", count=5, white=65535, total0=np.zeros((3, 3, 3), "u1"))
    matrix = np.array([[1 / 32, 0, 1 / 64], [0, 1 / 40, 1 / 80], [0, 0, 1]])
    outline = np.array([[0, 0], [32, 0], [32, 40], [0, 40]]) - 0.5
    seal("bb", "picture", pixels=frame_of(9), matrix=matrix, outline=outline, feather=0.0)

    batch = {"start": 0, "end": 5, "count": 5, "digest": 7, "trail": 7, "newest": then}
    group = {"rank": None, "arrived": 5, "trail": 7, "open": None}
    group["closed"] = [batch | {"sums": "aa"}]
    settings = {"framing": "portrait", "zoom": 1, "warp": "eyes", "aspect": 0.8, "master": "32x40"}
    notes = {
        "count": 6,
        "canvas": {"settings": settings, "to_canvas": np.eye(3).tolist(), "anchors": None},
        "recipes": ["{}", BY_MOOD],
        "ledger": {
            "{}": {"day": None, "centres": None, "groups": {"": group}},
            BY_MOOD: {"day": None, "centres": None, "groups": {"good": group}},
        },
        "overlap": {"parts": [["{}", "", 0], [BY_MOOD, "good", 0]], "cells": [[5, [0, 1]]]},
    }
    about = {"when": "2026-03-02T10:00:00", "measured": {"smile": 0.2}, "answers": {"mood": "good"}}
    with closing(sqlite3.connect(folder / "register.sqlite")) as register, register:
        register.executescript(SCHEMA)
        for name, content in notes.items():
            register.execute("INSERT INTO notes VALUES (?, ?)", [name, json.dumps(content)])
        register.execute("INSERT INTO seals VALUES ('aa', ?)", [KEY])
        register.execute(
            "INSERT INTO kept VALUES (6, 6, 'CDFHJK', 0, ?, ?, 900, ?, 'bb', ?)",
            [then, then, json.dumps(about), KEY],
        )


def test_format_1_opens_and_carries_on(tmp_path):
    write_format_1(tmp_path)
    kiosk = Kiosk(tmp_path, {"all": {}, "moods": {"by": "mood"}})
    assert seen(kiosk.wall(), "moods") == {"good": [0, 0, 1, 2, 3, 9]}
    kiosk.join(10, 11, 12, 13)
    kiosk.wait(hours=1)
    assert seen(kiosk.export()) == {"": [0, 0, 1, 2, 3, 9, 10, 11, 12, 13]}


def test_an_absent_or_outdated_moment_is_made_up_from_the_mean(tmp_path):
    write_format_1(tmp_path)
    sums = Kiosk(tmp_path).every_sum()
    addends = {moment: VisitorSums.unpacked(sums["{}", "", 0, moment]) for moment in MOMENTS}
    assert all(
        sums.count == 5 and sums.is_like(moment, (32, 40)) for moment, sums in addends.items()
    )
    assert np.allclose(
        addends["square"].as_sums().mean(), addends["value"].as_sums().mean() ** 2, atol=1e-5
    )


def test_landmarks_are_stored_in_the_unit_of_format_1():
    sums = VisitorSums.of("value", Layer(frame_of(0)), np.array([[0.5, 1]]))
    assert np.load(io.BytesIO(sums.packed()))["shape"].tolist() == [[2**23, 2**24]]


def test_sums_take_only_the_bytes_that_they_need():
    for largest, planes in [(0, 1), (255, 1), (256, 2), (2**24 - 1, 3), (2**32, 5)]:
        total = np.array([[0, largest // 3, largest]], np.uint64)
        assert len(byte_planes("total", total)) == planes
        assert np.array_equal(from_byte_planes("total", byte_planes("total", total)), total)
