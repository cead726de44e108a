import shutil

import pytest

import run_tests

PASSING = "echo '100%: Checks: 3, Failures: 0, Errors: 0'"


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (PASSING, "3 passed, 0 failed"),
        ("echo '40%: Checks: 5, Failures: 2, Errors: 1'; exit 1", "2 passed, 3 failed"),
        (f"{PASSING}; exit 23", "3 passed, 1 failed"),
        ("kill -KILL $$", "0 passed, 1 failed"),
        ("exit 0", "0 passed, 1 failed"),
    ],
    ids=["passes", "fails", "leaks at exit", "crashes", "runs nothing"],
)
def test_a_unit_program_is_counted_by_its_totals_and_its_status(tmp_path, script, line):
    program = tmp_path / "unit-fake"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    tally = run_tests.Tally()
    run_tests.run_check_program(tally, program)
    assert tally.line() == line


def test_a_missing_program_is_a_failure(tmp_path):
    tally = run_tests.Tally()
    run_tests.run_check_program(tally, tmp_path / "unit-missing")
    assert tally.line() == "0 passed, 1 failed"


def test_every_area_has_its_program_run_and_counted(tmp_path):
    areas = [each for each in (run_tests.ROOT / "tests/unit").iterdir() if each.is_dir()]
    for area in areas:
        program = tmp_path / f"unit-{area.name}"
        program.write_text("#!/bin/sh\necho '100%: Checks: 2, Failures: 0, Errors: 0'\n")
        program.chmod(0o755)
    (tmp_path / "unit-room").unlink()
    tally = run_tests.Tally()
    run_tests.run_unit_programs(tally, tmp_path)
    assert tally.line() == f"{2 * (len(areas) - 2)} passed, 1 failed"  # Less room and support.
    assert "unit-room" in tally.notes[0]


def test_a_failed_build_is_a_failure():
    tally = run_tests.Tally()
    assert not run_tests.step(tally, "false")
    assert tally.line() == "0 passed, 1 failed"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (
            "def test_a(): pass\ndef test_b(): assert 0\ndef test_c(): pytest.skip()",
            "1 passed, 1 failed, 1 skipped",
        ),
        ("def test_a(): os._exit(0)", "0 passed, 1 failed"),
        ("import absent", "0 passed, 1 failed"),
    ],
    ids=["mixed", "vanishes", "cannot be collected"],
)
def test_pytest_is_counted_by_its_report_and_its_status(tmp_path, monkeypatch, source, line):
    monkeypatch.setattr(run_tests, "REPORTS", tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test_fake.py").write_text(f"import os, pytest\n{source}\n")
    tally = run_tests.Tally()
    run_tests.run_pytest(tally, "fake", ["test_fake.py"])
    assert tally.line() == line


def test_without_an_engine_the_compose_part_says_that_it_was_skipped(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    tally = run_tests.Tally()
    run_tests.part_compose(tally)
    assert tally.line() == "0 passed, 0 failed, 1 skipped"
    assert "no Docker engine answers" in tally.notes[0]


@pytest.mark.skipif(not shutil.which("node"), reason="there is no Node.js")
@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("test('a', () => {}); test('b', () => { throw 1; });", "1 passed, 1 failed"),
        ("import 'absent';", "0 passed, 1 failed"),
    ],
    ids=["mixed", "cannot be loaded"],
)
def test_node_is_counted_by_its_report_and_its_status(tmp_path, monkeypatch, source, line):
    monkeypatch.setattr(run_tests, "REPORTS", tmp_path)
    (tmp_path / "fake.test.mjs").write_text(f"import {{ test }} from 'node:test';\n{source}\n")
    tally = run_tests.Tally()
    run_tests.run_node(tally, "fake", [str(tmp_path / "fake.test.mjs")])
    assert tally.line() == line
