"""Grafana's dashboard asks only for what real logs hold. Grafana, Loki and Alloy are not run."""

import json
import re

import pytest

from harness.system import ROOT, SERVICES, eventually

pytestmark = pytest.mark.only("local")

FOLDER = ROOT / "deploy/grafana"
ALLOY = (FOLDER / "config.alloy").read_text()
DASHBOARD = json.loads((FOLDER / "provisioning/dashboards/roomwire.json").read_text())
QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
#: The part of LogQL that the dashboard uses. A query with any other stage fails to match.
PIPELINE = re.compile(
    r'[^{}|]*\{job="roomwire", (?P<matchers>[^}]+)\}'
    r'( \| json value="(?P<path>[\w.]+)" \| unwrap value \| __error__="")?[^{}|]*'
)


def alloy_keys(attribute):
    return set(re.findall(r'(\w+) = ""', re.search(rf"{attribute} = {{(.*)}}", ALLOY)[1]))


def has_number(record, path):
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return type(record) in (int, float)


def finds_something(query, records):
    pipeline = PIPELINE.fullmatch(query)
    assert pipeline, f"this test cannot read {query}"
    for matcher in pipeline["matchers"].split(", "):
        label, pattern = re.fullmatch(r'(\w+)=~?"(.*)"', matcher).groups()
        assert label in alloy_keys("values"), f"Alloy makes no label {label}"
        records = [record for record in records if re.fullmatch(pattern, record[label])]
    for labels in re.findall(r"by \((.*?)\)", query):
        assert set(labels.split(", ")) <= {"container", *alloy_keys("values")}, query
    return any(not pipeline["path"] or has_number(record, pipeline["path"]) for record in records)


async def test_every_query_finds_its_event_and_its_field_in_real_logs(own_stack, connect):
    await (await connect(own_stack)).join("meadow", "lobby")
    await own_stack.logs.wait("summary", service="room", where=lambda each: each["chunks_sent"])
    await own_stack.kill_redis()  # for an error

    def unanswered():
        return [query for query in QUERIES if not finds_something(query, own_stack.logs.find())]

    try:
        await eventually(lambda: not unanswered(), "records for every query")
    except TimeoutError:
        pytest.fail(f"no record answers {unanswered()}")

    records = own_stack.logs.find()
    assert all(alloy_keys("expressions") <= record.keys() for record in records)
    query = next(query for query in QUERIES if '"players"' in query)
    for right, wrong in [("players", "people"), ("summary", "totals"), ("players", "level")]:
        assert not finds_something(query.replace(f'"{right}"', f'"{wrong}"'), records)


def test_alloy_collects_every_service():
    kept = re.search(r'compose_service"\]\s+regex\s+= "(.*)"', ALLOY)[1]
    assert set(kept.split("|")) == set(SERVICES)
