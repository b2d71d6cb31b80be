"""The wheel holds the whole program."""

import re
import subprocess
import sys
from importlib import metadata, resources
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from support import MINOS, REPOSITORY, minos_json, run_minos

import minos


def test_the_package_is_the_installed_one_and_is_typed() -> None:
    assert not Path(minos.__file__).is_relative_to(REPOSITORY)
    assert (resources.files("minos") / "py.typed").is_file()


def test_every_file_of_the_package_is_in_the_wheel() -> None:
    def sources(package: Path) -> set[Path]:
        files = (file for suffix in ("py", "pyi") for file in package.rglob(f"*.{suffix}"))
        return {file.relative_to(package) for file in files}

    assert sources(Path(minos.__file__).parent) == sources(REPOSITORY / "scripts/python/minos")


def test_the_wheel_has_the_program_s_version() -> None:
    assert run_minos("--version").stdout.split() == ["minos", metadata.version("minos-maze")]


def test_the_wheel_has_the_project_s_licence() -> None:
    # A wheel can only take a licence from its own folder, so that holds a copy.
    licence = metadata.distribution("minos-maze").read_text("licenses/LICENSE")
    assert licence == (REPOSITORY / "LICENSE").read_text()


def test_it_plays_both_games() -> None:
    assert minos_json("run explorer --size 12x12")["outcome"] == "reached"
    duel = minos_json("duel sleuth+rows naive+rings --preset deduction")
    assert duel["standings"][0]["player"] == "sleuth+rows"


def test_it_serves() -> None:
    command = [str(MINOS), "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            site = server.stdout.readline().removeprefix("Listening on ").strip()
            with build_opener(ProxyHandler({})).open(site, timeout=60) as page:
                assert re.search("<title>.*Minos", page.read().decode())
        finally:
            server.kill()


@pytest.mark.parametrize(("strategy", "status"), [("greedy", 0), ("no such.lua", 2)])
def test_python_dash_m_is_the_command_with_nothing_on_the_path(strategy: str, status: int) -> None:
    command = [sys.executable, "-m", "minos", "run", strategy, "--size", "9x9"]
    ran = subprocess.run(command, capture_output=True, text=True, env={"PATH": ""})
    direct = run_minos(f"run '{strategy}' --size 9x9")
    assert (ran.returncode, ran.stdout, ran.stderr) == (status, direct.stdout, direct.stderr)


def test_only_minos_gym_needs_the_extra() -> None:
    hide_extra = "import sys; sys.modules.update(gymnasium=None, numpy=None)"
    script = f"{hide_extra}; import minos; print('fine'); import minos.gym"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "fine\n"
    assert "minos.gym needs Gymnasium" in ran.stderr
