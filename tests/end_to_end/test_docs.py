"""The docs' examples run, and their links lead somewhere."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
import typer

from benchmarks import accuracy
from tests.support.helpers import EXAMPLE, ROOT
from webst_core import WebSelfTrainingClassifier
from webst_core.cli.commands import app
from webst_core.environment import Environment

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(language):
    return {
        f"{page.stem}-{number}": code
        for page in PAGES
        for number, (kind, code) in enumerate(_FENCED.findall(text_of(page)))
        if kind == language
    }


PYTHON, SHELL = blocks("python"), blocks("sh")
RUNNABLE = {name: code for name, code in SHELL.items() if code.startswith(("webst ", "echo "))}


@pytest.mark.parametrize("name", PYTHON)
def test_the_python_runs(name, encoders, tmp_path):
    """In a process of its own, since some of it registers a recipe or a source."""
    subprocess.run([sys.executable, "-c", PYTHON[name]], cwd=tmp_path, check=True)


@pytest.fixture
def readers_files(tmp_path):
    """Those that the docs speak of."""
    examples, test = pd.read_csv(EXAMPLE.examples), pd.read_csv(EXAMPLE.test)
    tables = {
        "examples": examples,
        "pool": test[::2],
        "test": test[1::2],
        "new": test,
        "sample": test[::3],
        "texts": test[["text"]],
        "mixed": pd.concat([examples, test[::2][["text"]]]),
        "tickets": test[["text"]],
        "vendors": pd.DataFrame({"text": ["Levee", "Aftershock"], "label": ["flood", "quake"]}),
        "senses": pd.DataFrame(
            [("The seal dived.", "seal", "animal"), ("Wax made the seal.", "seal", "emblem")],
            columns=["sentence", "word", "label"],
        ),
    }
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    tables["texts"].to_excel(tmp_path / "texts.xlsx", index=False)
    fitted = WebSelfTrainingClassifier(encoder="none").fit(examples["text"], examples["label"])
    fitted.save(tmp_path / "model.webst")
    shutil.copy(tmp_path / "model.webst", tmp_path / "last-month.webst")
    return tmp_path


@pytest.mark.parametrize("name", RUNNABLE)
@pytest.mark.real
def test_the_commands_run(name, readers_files, request, monkeypatch):
    if "webst compare" in RUNNABLE[name]:  # the others go on with words alone, which is quicker
        request.getfixturevalue("encoders")
    if " chat" in RUNNABLE[name]:
        request.getfixturevalue("chat")
    # The name then stands for the bundled collection, so that no test waits for a rate limit.
    monkeypatch.setenv("WEBST_SOURCES", json.dumps({"wikipedia": str(EXAMPLE.collection)}))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    subprocess.run(["sh", "-ec", RUNNABLE[name]], cwd=readers_files, check=True)


@pytest.mark.parametrize("name", sorted(SHELL.keys() - RUNNABLE.keys()))
def test_the_commands_that_need_a_server_or_data_name_real_things(name):
    commands = typer.main.get_command(app).commands
    for line in SHELL[name].splitlines():
        match shlex.split(line, comments=True):
            case ["python3", "run.py", "test", *rest]:
                assert all((ROOT / each).exists() for each in rest if each.endswith(".py"))
            case ["python3", "run.py", command, *_] | [*_, "webst", "webst", command, _]:
                assert command in commands
            case [_, "-m", module, *_]:
                assert callable(import_module(module).main)
            case [setting] if "=" in setting:
                variable = setting.partition("=")[0]
                is_ours = variable.removeprefix("WEBST_").lower() in Environment.model_fields
                assert is_ours or variable in text_of(ROOT / "compose.yaml")
            case words:
                assert words[:2] in (["python3", "run.py"], ["docker", "compose"], [])


def test_every_option_that_the_docs_name_exists():
    def options_of(command):
        own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        return own.union(*map(options_of, getattr(command, "commands", {}).values()))

    named = set(re.findall(r"`(?:webst [^`]*?)?(--[a-z-]+)", "".join(map(text_of, PAGES))))
    of_the_tests_and_benchmarks = {"--all", "--tuning"}
    assert named - options_of(typer.main.get_command(app)) == of_the_tests_and_benchmarks


def test_every_benchmark_has_its_figures_in_the_docs():
    named = set(re.findall(r"`([a-z-]+)`", text_of(ROOT / "docs" / "benchmarks.md")))
    assert accuracy.TABLES.keys() - named == set()


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", _FENCED.sub("", text_of(page)))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / (file or page.name)
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_every_page_and_picture_is_linked():
    everything = "".join(map(text_of, PAGES))
    files = [each.name for each in (ROOT / "docs").rglob("*.*")]
    assert [name for name in files if not re.search(rf"[(/]{name}[)#]", everything)] == []
