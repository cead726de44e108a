"""docs/settings.md and the programs agree, and a wrong setting is refused by name."""

import re

import pytest

from harness.system import BIN, ROOT, SERVICES, environment, free_port, run

pytestmark = pytest.mark.only("local")

PROGRAMS = {name: [BIN / f"roomwire-{name}"] for name in SERVICES} | {
    "up": [BIN / "roomwire", "up"]
}
HEADINGS = {name: f"The {name} service" for name in SERVICES} | {
    "gateway": "The gateway",
    "up": "`roomwire up`",
}
SHARED = "Every service"


async def flags_of(program):
    """Each flag's name, with its placeholder, its help and its default."""
    text = (await run(*PROGRAMS[program], "--help")).stdout
    rows = re.findall(r"^  (--\S+)( \S+)?  +(.*?)(?: \(default (\S+)\))?$", text, re.MULTILINE)
    assert len(rows) == len(re.findall(r"^  --", text, re.MULTILINE)) > 1
    return {name: rest for name, *rest in rows if name != "--version"}


def rows_under(heading):
    """Each flag in that section's tables, with the text of its default."""
    page = (ROOT / "docs/settings.md").read_text()
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return {
        flag: default
        for flags, default in re.findall(r"^\| (`--.*?) \|(.*?)\|", section, re.MULTILINE)
        for flag in re.findall(r"`(--[a-z0-9-]+)", flags)
    }


def variable(flag):
    return "ROOMWIRE_" + flag[2:].upper().replace("-", "_")


async def test_the_page_lists_what_help_does():
    helps = {program: await flags_of(program) for program in PROGRAMS}
    shared = set.intersection(*(set(helps[name]) for name in SERVICES))
    sections = {SHARED: {flag: helps["timer"][flag] for flag in shared}}
    for program, flags in helps.items():
        own = set(flags) if program == "up" else set(flags) - shared
        sections[HEADINGS[program]] = {flag: flags[flag] for flag in own}

    edits = []
    for heading, flags in sections.items():
        rows = rows_under(heading)
        where = f"docs/settings.md, under '## {heading}':"
        edits += [f"{where} remove {flag}" for flag in rows if flag not in flags]
        for flag, (placeholder, meaning, default) in flags.items():
            if flag not in rows:
                edits.append(f"{where} add | `{flag}{placeholder}` | {default} | {meaning} |")
            # A default that is a whole path depends on where the program is.
            elif default[:1] not in ("", "/") and default not in re.split(r"[ ,`]", rows[flag]):
                edits.append(f"{where} make the default of {flag} {default}")
    if edits:
        pytest.fail("\n".join(edits), pytrace=False)


async def test_a_service_tolerates_the_variables_of_the_others(tmp_path):
    names = {variable(flag) for program in PROGRAMS for flag in await flags_of(program)}
    for path in (ROOT / "docker-compose.yml", *(ROOT / "deploy").rglob("*.y*ml")):
        names |= set(re.findall(r"\bROOMWIRE_[A-Z0-9_]+", path.read_text()))
    names -= set(map(variable, await flags_of("timer")))
    check = [*PROGRAMS["timer"], "--check-health", "--health-file", tmp_path / "health"]
    (tmp_path / "health").touch()
    done = await run(*check, env=environment(**dict.fromkeys(names, "x")), check=False)
    assert done.stderr == "", "a variable that is no flag's belongs in common/base/variables.c"


@pytest.mark.parametrize("program", PROGRAMS)
async def test_a_wrong_setting_is_refused_by_name(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    number = "ROOMWIRE_PORT" if program == "up" else "ROOMWIRE_SUMMARY_MS"
    for flags, variables, message in (
        (["--log-levle", "warn"], {}, "there is no flag --log-levle"),
        ([], {"ROOMWIRE_LOG_LEVLE": "warn"}, "LOG_LEVLE; did you mean ROOMWIRE_LOG_LEVEL?"),
        ([], {number: "x"}, f"{number} takes a whole number"),
    ):
        # Were it to start after all, it would find no Redis but this.
        env = environment(ROOMWIRE_REDIS=tmp_path / "none", **variables)
        done = await run(*PROGRAMS[program], *flags, env=env, check=False, timeout_s=30)
        assert done.returncode == 2
        assert message in done.stderr


async def test_the_commands_ignore_what_kubernetes_sets_for_a_service(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = environment(ROOMWIRE_SERVICE_HOST="127.0.0.1", ROOMWIRE_PORT="tcp://127.0.0.1:1")
    # The address is judged before the number of bots, so this connects to nothing.
    too_many = ("--game", "arena", "--rooms", 50_000, "--clients", 2)
    done = await run(BIN / "roomwire", "bots", *too_many, env=env, check=False)
    assert "--rooms times --clients" in done.stderr


async def test_up_names_the_error_with_which_a_child_failed_to_start(tmp_path):
    up = [*PROGRAMS["up"], "--port", free_port(), "--data", tmp_path]
    done = await run(*up, env=environment(ROOMWIRE_WEBHOOK_SECRET="short"), check=False)
    assert done.returncode == 1
    assert re.search(r"room failed to start: webhook_secret_refused: .*whsec_", done.stderr)
