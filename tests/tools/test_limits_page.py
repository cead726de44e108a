"""Every row of docs/limits.md names tests, and they exist."""

import re
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
HEAD = "| Limit | Default | Past it | Test |"


def names_of_tests():
    patterns = {"*.c": r"^TEST\((\w+)\)", "test_*.py": r"^(?:async )?def (test_\w+)"}
    return {
        name
        for files, pattern in patterns.items()
        for path in TESTS.rglob(files)
        for name in re.findall(pattern, path.read_text(), re.MULTILINE)
    }


def problems(page):
    known = names_of_tests()
    for row in page.splitlines():
        if row.startswith("| ") and row != HEAD:
            names = re.findall(r"`([^`]+)`", row.split("|")[-2])
            yield from (f"no test is called {name}" for name in names if name not in known)
            if not names:
                yield f"no test is named in {row}"


def test_every_limit_names_tests_that_exist():
    page = (TESTS.parent / "docs/limits.md").read_text()
    assert HEAD in page
    assert list(problems(page)) == []


def test_a_missing_or_misspelt_test_is_noticed():
    page = f"{HEAD}\n|---|\n| a | 1 | b | |\n| a | `1` | b | `a_name_has_128_bytes`, `made_up` |"
    assert list(problems(page)) == [
        "no test is named in | a | 1 | b | |",
        "no test is called made_up",
    ]
