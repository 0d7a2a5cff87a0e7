"""`pystats --version` and `--help`."""

import inspect
import tomllib
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from pystats.cli.app import app

COMMANDS = typer.main.get_command(app).commands


def printed(*arguments):
    result = CliRunner().invoke(app, arguments, terminal_width=80)
    assert result.exit_code == 0
    assert max(map(len, result.output.splitlines())) <= 80
    return result.output


def unwrapped(text):
    return "".join(text.split())


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    assert printed("--version") == f"pystats {project['project']['version']}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_list_of_commands_has_whole_descriptions(name):
    summary = inspect.getdoc(COMMANDS[name].callback).split("\n\n")[0]
    assert unwrapped(name + summary) in unwrapped(printed("--help"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_is_whole(name):
    command = COMMANDS[name]
    texts = [inspect.getdoc(command.callback), *(option.help for option in command.params if option.help)]
    shown = unwrapped(printed(name, "--help"))
    assert [text for text in texts if unwrapped(text) not in shown] == []
