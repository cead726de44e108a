"""What an operator sees of a running stack."""

import re
from datetime import UTC, datetime, timedelta

from harness.system import SERVICES

RFC_3339_UTC = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")


async def test_every_line_is_json_with_the_fixed_fields(stack, play):
    await play("meadow")
    for service in SERVICES:
        await stack.logs.wait("summary", service=service)
    assert stack.logs.strays == []
    for record in stack.logs.find():
        assert {"ts", "level", "service", "instance", "pid", "event"} <= record.keys(), record
        assert RFC_3339_UTC.fullmatch(record["ts"]), record
        assert abs(datetime.fromisoformat(record["ts"]) - datetime.now(UTC)) < timedelta(hours=1)
        assert record["level"] in ("debug", "info", "warn", "error"), record
        assert isinstance(record["pid"], int), record


async def test_each_instance_starts_its_log_with_started(stack):
    for service in SERVICES:
        instances = await stack.instances(service)
        assert len(instances) == stack.counts[service]
        for instance in instances:
            assert stack.logs.find(instance=instance.id)[0]["event"] == "started"


async def test_the_gateway_answers_health_checks_and_no_other_path(stack):
    assert await stack.http("/healthz") == 200
    assert await stack.http("/readyz") == 200
    assert await stack.http("/no-such-page") == 404
