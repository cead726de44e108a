"""Every target of the Makefile configures again, which must give Ninja nothing to do."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_configuring_again_changes_no_compile_command(tmp_path):
    def commands():
        command = ["cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja"]
        subprocess.run(command, check=True, capture_output=True)
        return set((tmp_path / "compile_commands.json").read_text().splitlines())

    assert not commands() ^ commands()
