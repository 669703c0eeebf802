"""On a shared server, a member's file is read in another process, within limits."""

import psutil
import pytest

from tests.support.helpers import EXAMPLE
from tests.support.team import OWNER, projects_of
from tests.tables.test_workbooks import report
from webst_core.errors import AmbiguousError, InputError, LimitError
from webst_core.jobs import isolation
from webst_core.projects.listing import Projects
from webst_core.projects.uploads import Upload, read_upload
from webst_core.store.access import User
from webst_core.tables.reading import read_table

pytestmark = pytest.mark.usefixtures("team")
SMALL = Upload("file", [("a.csv", EXAMPLE.examples.read_bytes())])


def read(upload):
    return read_upload(User(OWNER), upload)


def helpers():
    """Other children, such as finished jobs, have no command line."""
    commands = {each: each.as_dict(["cmdline"])["cmdline"] for each in psutil.Process().children()}
    return [each for each, command in commands.items() if isolation.__name__ in (command or ())]


def test_tables_refusals_and_questions_come_back_as_they_are(home):
    book = Upload("file", [("a.xlsx", report())])
    folder = Upload("folder", [("c/rain/1.txt", b"Wet all day"), ("c/fire/1.txt", b"It burned")])
    for upload in (SMALL, book, folder):
        assert read(upload) == upload.parse()
    with pytest.raises(InputError, match="damaged"):
        read(Upload("file", [("a.xlsx", b"not a workbook")]))
    doubtful = Upload("pasted", [("", b"Rain,wet\nThe barn burned,fire\nIt rained all day,rain")])
    with pytest.raises(AmbiguousError) as here:
        doubtful.parse()
    with pytest.raises(AmbiguousError) as there:
        read(doubtful)
    assert vars(there.value) == vars(here.value)
    assert not list(home.rglob("incoming*"))


@pytest.mark.parametrize(
    "variable, value, said",
    [
        ("WEBST_JOB_MINUTES", "0.001", "minutes"),
        ("WEBST_JOB_MEGABYTES", "15", "memory"),
        ("WEBST_TABLE_MEGABYTES", "0.001", "too large to learn from"),
    ],
)
def test_reading_past_a_limit_is_refused_and_the_next_file_is_read(variable, value, said):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(LimitError, match=said):
        patch.setenv(variable, value)
        read(SMALL)
    assert read(SMALL) == SMALL.parse()


def test_a_helper_that_has_died_is_replaced():
    read(SMALL)
    for helper in (killed := helpers()):
        helper.kill()
    assert killed and read(SMALL) == SMALL.parse()


def test_a_large_project_is_worked_out_elsewhere_with_the_same_results(monkeypatch):
    def worked_out(projects):
        project = projects.create_from(large)
        project.update(sources=["example:en"])
        project.queries.add_words("flood", "levee")
        return (
            project.texts.split(),
            project.queries.plan(),
            project.texts.statistics(),
            project.texts.read_otherwise(),
        )

    table = read_table(EXAMPLE.test)
    rows = [
        [f"<p>{text}</p> {'so ' * 300}{n}", label] for n in range(10) for text, label in table.rows
    ]
    large, before = table.changed(rows=rows), {each.pid for each in helpers()}
    shared = worked_out(projects_of(OWNER))
    assert {each.pid for each in helpers()} - before
    monkeypatch.delenv("WEBST_OIDC_ISSUER")
    assert shared == worked_out(Projects())
