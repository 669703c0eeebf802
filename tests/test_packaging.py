import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.helpers import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
SYSTEMS = [
    {"sys_platform": name, "platform_machine": machine}
    for name, machine in [("linux", "x86_64"), ("darwin", "x86_64"), ("darwin", "arm64")]
]


def applying(lines, system):
    requirements = map(Requirement, lines)
    return [each for each in requirements if not each.marker or each.marker.evaluate(system)]


@pytest.mark.parametrize(
    "file, extra",
    [("requirements.txt", []), ("requirements-dev.txt", PROJECT["optional-dependencies"]["dev"])],
)
def test_the_pins_satisfy_pyproject(file, extra):
    lines = [line for line in (ROOT / file).read_text().splitlines() if not line.startswith("#")]
    for system in SYSTEMS:
        pins = {pin.name: str(pin.specifier).removeprefix("==") for pin in applying(lines, system)}
        for wanted in applying(PROJECT["dependencies"] + extra, system):
            assert pins[wanted.name] in wanted.specifier


def test_the_dashboard_is_private_by_default():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
