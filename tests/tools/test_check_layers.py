import subprocess
import sys

import pytest

import check_layers

HEADERS = [
    "clients/c/net/socket.h",
    "clients/cli/commands.h",
    "services/gateway/net/server.h",
    "services/timer/timer.h",
    *(f"common/{name}/it.h" for name in check_layers.COMMON),
    *(f"services/room/{name}/it.h" for name in check_layers.ROOM),
]


def check(root, source, text):
    for name in [*HEADERS, source]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text if name == source else "")
    return check_layers.breaches(root)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("common/pack/a.c", '#include "base/it.h"'),
        ("common/pack/a.c", '#include "store/scripts.h"'),
        ("common/runtime/a.c", "#include <zmq.h>"),
        ("services/room/main.c", '#include "runtime/it.h"\n#include "host/it.h"'),
        ("services/room/rules/a.c", '#include "behave/it.h"\n#include "players/it.h"'),
        ("services/room/sync/a.c", '#include "players/it.h"\n#include "world/it.h"'),
        ("services/gateway/net/server.c", "#include <libwebsockets.h>"),
        ("clients/cli/a.c", '#include "net/socket.h"'),
        ("clients/cli/a.c", "#include <uv.h>\nlong now = time(NULL);"),
        ("services/timer/a.c", '/* time(NULL) */ f("clock()", port->time(), due_time(1));'),
    ],
)
def test_what_follows_the_layers_passes(tmp_path, source, text):
    assert check(tmp_path, source, text) == []


@pytest.mark.parametrize(
    ("source", "header", "why"),
    [
        ("common/base/a.c", '"wire/it.h"', "common/base may not use common/wire"),
        ("common/base/a.c", '"roomwire/bus/v1/bus.pb-c.h"', "may not use common/wire"),
        ("common/value/a.h", "<call/it.h>", "common/value may not use common/call"),
        ("common/graph/a.c", '"../terrain/it.h"', "common/graph may not use common/terrain"),
        ("common/pack/a.c", '"../../services/timer/timer.h"', "belongs to services/timer"),
        ("services/room/main.c", '"../timer/timer.h"', "belongs to services/timer"),
        ("services/timer/main.c", '"clients/cli/commands.h"', "belongs to clients/cli"),
        ("services/room/world/a.c", '"links/it.h"', "world may not use services/room/links"),
        ("services/room/behave/a.c", '"players/it.h"', "may not use services/room/players"),
        ("services/room/sync/a.c", '"behave/it.h"', "may not use services/room/behave"),
        ("services/room/host/a.c", '"runtime/it.h"', "a core may not include runtime/it.h"),
        ("services/gateway/core/a.c", '"net/server.h"', "a core may not include net/server.h"),
        ("clients/c/session/a.c", '"net/socket.h"', "a core may not include net/socket.h"),
        ("clients/c/net/a.c", '"../../cli/commands.h"', "belongs to clients/cli"),
        ("services/timer/a.c", "<uv.h>", "a core may not include uv.h"),
        ("common/store/a.c", "<hiredis/async.h>", "a core may not include hiredis/async.h"),
    ],
)
def test_a_forbidden_include_is_named_with_its_line(tmp_path, source, header, why):
    [breach] = check(tmp_path, source, f"#include <stdio.h>\n#include {header}\n")
    assert breach.startswith(f"{source}:2: ")
    assert breach.endswith(why)


def test_a_core_may_not_read_a_clock(tmp_path):
    found = check(tmp_path, "services/timer/a.c", "/* one\ntwo */\nclock_gettime(0, &now);")
    assert found == ["services/timer/a.c:3: a core may not call clock_gettime()"]


def test_a_room_may_not_take_a_sine_from_the_c_library(tmp_path):
    found = check(tmp_path, "common/graph/a.c", "rw_cos(x) + sqrt(x) + def->log(x) +\nsin(x)")
    assert found == ["common/graph/a.c:2: sin() differs between machines: use base/maths.h"]


def test_a_new_folder_must_be_given_a_layer(tmp_path):
    [breach] = check(tmp_path, "common/new/a.c", "")
    assert "common/new has no layer" in breach


def test_a_breach_makes_the_command_fail(tmp_path):
    check(tmp_path, "common/base/a.c", "#include <zmq.h>")
    done = subprocess.run(
        [sys.executable, check_layers.__file__, tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stdout == "common/base/a.c:1: a core may not include zmq.h\n"
