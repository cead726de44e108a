import pytest

from .releases import RELEASES

assert RELEASES, "there are no fixtures"


@pytest.fixture(params=RELEASES, ids=lambda each: each.name)
def release(request):
    return request.param
