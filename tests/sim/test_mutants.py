"""`make mutants` is too slow for CI, so this only keeps its edits in step with the source."""

import pytest

from mutants import MUTANTS, ROOT, Mutant


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.name)
def test_a_mutant_still_changes_its_file(mutant):
    source = (ROOT / mutant.path).read_text()
    assert mutant.applied_to(source) != source


def test_an_edit_that_no_longer_fits_is_refused():
    with pytest.raises(ValueError, match="exactly once"):
        Mutant("stale", "jobs", "a.c", {"gone": ""}).applied_to("something else")
