"""The Makefile's variables."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("given", "used"), [("~/.local", "/home/a b/.local"), ("/opt/c d", "/opt/c d")]
)
def test_a_prefix_may_start_with_a_tilde_that_the_shell_has_left(given, used):
    command = ["make", "--dry-run", "install", f"PREFIX={given}"]
    environment = os.environ | {"HOME": "/home/a b"}
    commands = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    assert f'--prefix "{used}"' in commands
