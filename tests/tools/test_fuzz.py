"""A fuzz target counts as clean only if it made its seeds, ran, and ended well."""

import pytest

import fuzz

RAN = "echo '#9 DONE cov: 5 ft: 6' >&2; echo 'stat::number_of_executed_units: 9' >&2"


@pytest.mark.parametrize(
    ("seeding", "fuzzing", "clean"),
    [
        ("true", RAN, True),
        ("true", f"{RAN}; exit 77", False),
        ("true", "true", False),
        ("false", RAN, False),
    ],
)
def test_outcome(tmp_path, monkeypatch, seeding, fuzzing, clean):
    program = tmp_path / "bin/fuzz-toy"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nif [ "$FUZZ_WRITE_SEEDS" ]; then {seeding}; else {fuzzing}; fi')
    program.chmod(0o755)
    monkeypatch.setattr(fuzz, "BUILD", tmp_path)
    assert fuzz.run("toy").clean == clean
