"""`roomwire graph`, as a designer or a script would call it."""

import json
import re
import subprocess

import pytest

from harness.system import BIN, ROOT, TIMEOUT_S, environment

pytestmark = pytest.mark.only("local")

RADIO = """\
format: 1
nodes:
  power: {kind: input, type: unit}
  split: {kind: hub}
  flip:  {kind: invert}
  radio: {kind: output, type: bool}
wires:
  - power.out -> split.in
  - split.out -> flip.in
  - flip.out -> radio.in
"""


def through(node, takes="int", gives="int", port="in"):
    """A graph of one node, between the input `a` and the output `b`."""
    return (
        f"format: 1\nnodes:\n  a: {{kind: input, type: {takes}}}\n  it: {{kind: {node}}}\n"
        f"  b: {{kind: output, type: {gives}}}\nwires:\n  - it.out -> b.in\n"
        + (f"  - a.out -> it.{port}\n" if port else "")
    )


def line(tick, value, name="a"):
    return json.dumps({"tick": tick, "input": name, "value": value}) + "\n"


def graph(*arguments, feed=""):
    done = subprocess.run(
        [BIN / "roomwire", "graph", *arguments],
        input=feed if isinstance(feed, bytes) else feed.encode(),
        capture_output=True,
        timeout=TIMEOUT_S,
        env=environment(),
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


@pytest.fixture
def play(tmp_path):
    def run(text, feed="", *flags):
        (tmp_path / "main.yaml").write_bytes(text.encode())
        return graph("run", tmp_path / "main.yaml", *flags, feed=feed)

    return run


def emitted(done):
    assert done.returncode == 0, done.stderr
    return [(each["tick"], each["value"]) for each in map(json.loads, done.stdout.splitlines())]


def test_a_graph_answers_lines_however_they_were_saved(play):
    feed = line(1, 0.6, "power") + "  \n" + line(1, 0, "power").strip()
    for mark, ending in [("", "\n"), ("\ufeff", "\r\n")]:
        done = play(mark + RADIO.replace("\n", ending), mark + feed.replace("\n", ending))
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout == (
            '{"tick": 1, "output": "radio", "value": false}\n'
            '{"tick": 1, "output": "radio", "value": true}\n'
        )


@pytest.mark.parametrize(
    ("kind", "value", "printed"),
    [
        ("float", 0.6, "0.6"),
        ("float", 0.1 + 0.2, "0.30000000000000004"),
        ("int", 2**63 - 1, str(2**63 - 1)),
        ("unit", 7, "1.0"),
        ("vec3", {"x": 1, "y": 0.1, "z": -3}, "[1.0, 0.1, -3.0]"),
        ("color", "#ff8000", '"#ff8000ff"'),
        ("entity", 12, "12"),
    ],
)
def test_every_type_passes_through(play, kind, value, printed):
    done = play(through("hub", kind, kind), line(0, value))
    assert done.stdout == f'{{"tick": 0, "output": "b", "value": {printed}}}\n'


def test_it_runs_on_until_nothing_waits_or_the_ticks_are_spent(play):
    delay, feed = through("delay, ms: 500"), line(1, 7) + line(10**9, 8)
    assert emitted(play(delay, feed, "--ticks", "10")) == [(11, 7), (10**9 + 10, 8)]
    cut = play(delay, feed, "--ticks", "9")
    assert emitted(cut) == [(11, 7)]
    assert "still waiting" in cut.stderr
    clock = emitted(play(through("game_time", gives="float", port=None)))
    assert clock == [(tick, tick * 50 / 1000) for tick in range(1001)]


def test_a_tick_may_have_more_signals_than_one_evaluation_takes(play):
    feed = (line(1, True) + line(1, False)) * 20_000
    assert emitted(play(through("counter", "bool"), feed)) == [(1, n + 1) for n in range(20_000)]
    assert emitted(play(through("delay, ms: 100"), line(1, 5) * 10_000)) == [(3, 5)] * 10_000


def test_too_many_waits_are_reported(play):
    done = play(through("delay, ms: 100"), line(1, 5) * 16_385)
    assert done.returncode == 1
    assert "tick 1: it overflowed" in done.stderr
    assert done.stdout == '{"tick": 3, "output": "b", "value": 5}\n' * 16_384


def test_subgraphs_come_from_beside_the_file(play, tmp_path):
    main = through("graph, file: 둘", port="a").replace("it.out", "it.b")
    missing = play(main)
    assert missing.returncode == 1
    assert f"main.yaml:4:27: cannot read {tmp_path}/둘.yaml" in missing.stderr
    (tmp_path / "둘.yaml").write_text(through("multiply, b: 2", port="a"))
    assert emitted(play(main, line(1, 21))) == [(1, 42)]
    elsewhere = play(main.replace("둘", f"../{tmp_path.name}/둘"))
    assert elsewhere.returncode == 1
    assert "main.yaml:4:27: " in elsewhere.stderr


def test_actions_are_printed(play):
    text = through("set_property, property: hp, tag: deer").replace("  - it.out -> b.in\n", "")
    assert json.loads(play(text, line(2, 9)).stdout) == {
        "tick": 2,
        "effect": "set_property",
        "node": "it",
        "name": "hp",
        "target": {"tag": "deer"},
        "value": 9,
    }


def test_a_node_that_feeds_itself_is_refused_unless_it_waits(play):
    loop = "  - it.out -> it.in\n"
    done = play(through("invert") + loop, line(1, 1))
    assert (done.returncode, done.stdout) == (1, "")
    assert "main.yaml:9:5: " in done.stderr
    assert "loop" in done.stderr
    assert "it -> it" in done.stderr
    echoes = play(through("delay, ms: 100") + loop, line(1, 4), "--ticks", "6")
    assert emitted(echoes) == [(3, 4), (5, 4), (7, 4)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("power on", "not JSON"),
        ("[1]", '"tick", "input" and "value"'),
        ('{"tick": 5, "input": "power", "vaule": 1}', '"tick", "input" and "value"'),
        (line(4, 1, "power"), "tick 4 comes after tick 5"),
        (line(5.5, 1, "power"), "whole number"),
        (line(5, 1, "split"), 'no input "split"; the graph has power'),
        (line(5, "loud", "power"), 'the unit input "power" takes true, false or a number'),
        (line(5, float("nan"), "power"), "not JSON"),
        ("{\0}\0", "UTF-16"),
        pytest.param(" " * 70_000, "65536 bytes at most", id="long"),
    ],
)
def test_a_bad_line_is_named_and_what_came_before_is_kept(play, bad, cause):
    done = play(RADIO, line(5, 1, "power") + "\n" + bad)
    assert done.returncode == 1
    assert "line 3: " in done.stderr
    assert cause in done.stderr
    assert done.stdout == '{"tick": 5, "output": "radio", "value": false}\n'


def test_wrong_usage_and_unreadable_files_have_their_exit_statuses(tmp_path):
    for words in [(), ("walk",), ("run",), ("run", "a", "b"), ("run", "a", "--ticks", "-1")]:
        assert graph(*words).returncode == 2, words
    for path in [tmp_path / "absent.yaml", tmp_path]:
        done = graph("run", path)
        assert done.returncode == 1
        assert f"cannot read {path}" in done.stderr


def test_the_example_on_the_reference_page_prints_what_it_says(play):
    page = (ROOT / "docs/nodes.md").read_text()
    example = r"```yaml\n(.*?)```\s*```console\n\$ echo '(.*?)'[^\n]*\n(.*?)```"
    text, feed, printed = re.search(example, page, re.DOTALL).groups()
    assert play(text, feed).stdout == printed


def test_the_reference_page_is_current():
    page = graph("nodes", "--markdown").stdout
    stale = "run: roomwire graph nodes --markdown > docs/nodes.md"
    assert (ROOT / "docs/nodes.md").read_text() == page, stale
    listing = graph("nodes").stdout
    kinds = json.loads(graph("nodes", "--json").stdout)["kinds"]
    assert {"input", "hub", "delay"} <= {each["kind"] for each in kinds}
    for each in kinds:
        assert f"\n| `{each['kind']}` |" in page
        assert f"\n  {each['kind']} " in listing
