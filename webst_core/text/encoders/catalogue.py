"""From an encoder's name to a folder on this machine."""

import re
from pathlib import Path

from webst_core.environment import environment
from webst_core.errors import InputError

AUTO, NO_ENCODER = "auto", "none"
ENGLISH, ENGLISH_LARGE = "intfloat/e5-small-v2", "intfloat/e5-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ALIASES = {"english": ENGLISH, "english-large": ENGLISH_LARGE, "multilingual": MULTILINGUAL}
ENTAILMENT, THOROUGH = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "thorough"
MOST_HYPOTHESES = 5  # that the entailment model reads a text against
MEGABYTES = {ENGLISH: 134, ENGLISH_LARGE: 439, MULTILINGUAL: 480, ENTAILMENT: 378}
# A later commit could change what every saved model's texts are turned into.
REVISIONS = {
    ENTAILMENT: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    ENGLISH: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    ENGLISH_LARGE: "f52bf8ec8c7124536f0efb74aca902b2995e5bcd",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def resolve(choice: str, english: bool = True) -> str | None:
    """A name on the model hub, an absolute path, or `None` for no encoder."""
    if choice == NO_ENCODER:
        return None
    if choice == AUTO:
        return ENGLISH if english else MULTILINGUAL
    if choice in ALIASES:
        return ALIASES[choice]
    if choice in environment().encoders:
        choice = environment().encoders[choice]
    check_offered(choice)
    if choice and Path(choice).expanduser().is_dir():
        return str(Path(choice).expanduser().resolve())
    if is_on_the_hub(choice):
        return choice
    raise InputError(
        f"“{choice}” is no encoder. Give {AUTO}, {NO_ENCODER}, {', '.join(ALIASES)}, "
        "a name like owner/model, or a folder."
    )


def check_offered(name: str) -> None:
    """On a shared server, a visitor must not make it read a folder or download a model."""
    offered = [*ALIASES.values(), ENTAILMENT, *environment().encoders.values()]
    resolved = [str(Path(each).expanduser().resolve()) for each in offered]
    if environment().shared and name not in offered + resolved:
        raise InputError("This server offers only the encoders that its operator has set up.")


def is_on_the_hub(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name))


def folder_of(name: str) -> Path:
    if is_on_the_hub(name):
        return environment().cache_folder("encoders") / name.replace("/", "--")
    return Path(name)
