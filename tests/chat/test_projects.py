"""A language model in a project: what is approved, stored, shown and charged."""

import json
from functools import partial

import pytest

from tests.support.chat import EXAMPLES, KEY, OWN, TEST, classes_of, error
from tests.support.helpers import approving, run_all_steps, settled, wait_until
from tests.support.projects import classified, downloaded, first_file, give, rows_of, table_of
from tests.support.team import EDITOR, OWNER, exported, projects_of
from webst_core.admin import sharing
from webst_core.errors import InputError
from webst_core.projects import asking
from webst_core.projects.archive import import_project
from webst_core.projects.contents import FileContents
from webst_core.projects.listing import Projects
from webst_core.projects.past_runs import past_runs, repeated_exactly, run_again
from webst_core.projects.run_report import run_report
from webst_core.sources.chat import endpoint
from webst_core.sources.gate import ApprovalError, errands_in
from webst_core.store.data.searching import View


def project_with(projects=None, sources=(), **settings):
    table = table_of([*EXAMPLES, *((text, "") for text in OWN)])
    project = (projects or Projects()).create_from(table)
    project.files.add_table("test", table_of(TEST, "test"))
    project.update_data(language="en")
    project.update(sources=sources)
    project.update_settings(encoder="none", **settings)
    return project


def run_of(project):
    assert settled(project).jobs.all()[0].status == "done", project.jobs.all()[0].error
    return project.jobs.folder(project.runs.in_use())


def strings_in(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return {each for part in parts for each in strings_in(part)}
    return {value} if isinstance(value, str) else set()


def test_nothing_leaves_but_what_was_shown_and_struck_words_hold(chat):
    project = project_with(sources=["chat"], teacher="chat")
    project.queries.strike(["dog", "bread"])
    with pytest.raises(ApprovalError) as asked:
        project.runs.start_all()
    errands = errands_in(asked.value.outgoing)
    assert len(errands) == 2 and not chat.requests and not project.jobs.all()
    run = run_of(run_all_steps(project))
    shown = {each.query for each in asked.value.outgoing}
    assert strings_in(chat.data) <= {"", *shown, *" ".join(shown).split()}
    assert not {"dog", "bread"} & set(chat.everything.replace('"', " ").split())
    spent = run.pool().writing.tokens + run.result().teaching.usage.tokens
    assert 0.3 * spent < sum(each.tokens for each in errands) < 2 * spent


def test_a_larger_budget_or_another_model_is_asked_about_again(chat, monkeypatch):
    project = run_all_steps(project_with(teacher="chat", teacher_texts=20))
    project.runs.start_all()
    project.update_settings(teacher_texts=40)
    with pytest.raises(ApprovalError):
        project.runs.start_all()
    run_all_steps(project)
    assert len([text for text in chat.asked if text in OWN]) == 40
    monkeypatch.setenv("WEBST_CHAT_MODEL", "small")
    with pytest.raises(ApprovalError):
        project.runs.start_all()


def test_a_teacher_s_labels_show_as_the_model_s_and_a_person_s_win(chat):
    project = project_with(teacher="chat")
    run = run_of(run_all_steps(project))
    taught = [row.with_taught for row in rows_of(project, View.TAUGHT)]
    assert {row.text: [row.label] for row in taught} == {t: classes_of(t) for t in OWN}
    assert {row.by for row in taught} == {"large (model-labelled)"}
    assert run.result().examples == len(EXAMPLES) and project.runs.is_current(project.runs.in_use())

    give(project, {OWN[0]: "tools"})
    give(project, {OWN[1]: "tools"}, "check")
    approving(project, project.runs.retrain)
    assert not {OWN[0], OWN[1]} & set(run_of(project).pool().lesson.labels)
    table = downloaded(project, first_file(project)).set_index("text")
    assert table.loc[OWN[0], ["final", "final_from"]].tolist() == ["tools", "you"]
    assert table.loc[OWN[2], "final_from"] == "large (model-labelled)"
    assert len(FileContents(project, first_file(project)).to_check()) == len(OWN) - 2

    give(project, {OWN[2]: "food"})
    project.labels.undo("labels")
    assert OWN[2] in {row.text for row in rows_of(project, View.TAUGHT)}
    project.update_settings(teacher="none")
    project.runs.retrain()
    assert not rows_of(project, View.TAUGHT)


def test_a_run_replays_and_travels_without_the_service(chat, monkeypatch, home):
    project = project_with(sources=["chat"], teacher="chat")
    run = run_of(run_all_steps(project))
    assert run.model(run.result().kept).card.taught and len(run.result().arms) == 4
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    monkeypatch.delenv("WEBST_CHAT_URL")
    copy = import_project(Projects(), exported(project), "a.zip")
    run_again(copy, past_runs(copy)[0])
    assert repeated_exactly(past_runs(copy)[0], past_runs(copy))[1]
    assert len(rows_of(copy, View.TAUGHT)) == len(OWN)
    assert past_runs(copy)[1].folder.model("web_labels").card.arm == "web_labels"


def test_a_second_opinion_reaches_the_rows_and_the_download(chat):
    project = project_with()
    run = run_of(run_all_steps(project))
    file = classified(project, run, table_of([[text] for text, _ in TEST], "new", ["text"]))
    start = partial(asking.start_second_opinion, project, run, "filter", file, 0.2)
    with pytest.raises(ApprovalError):
        start()
    for _ in range(2):
        approving(project, start)
    project.classes.rename("food", "meals")
    table = downloaded(project, file)
    asked = table[table["answered_by"] == "large"]
    assert len(asked) == len(chat.asked) == 18 and set(asked["final_from"]) == {"large"}
    assert asked["final"].tolist() == [
        classes_of(t)[0].replace("food", "meals") for t in asked["text"]
    ]


def test_a_peer_reaches_the_report(chat):
    project = project_with()
    run = run_of(run_all_steps(project))
    approving(project, partial(asking.start_peer, project, run))
    assert all(asking.peer_of(project, run.job).right)
    assert b"large alone" in run_report(project, past_runs(project)[0])


@pytest.mark.processes
def test_a_typed_key_reaches_a_job_and_a_cancelled_job_resumes(chat, monkeypatch):
    monkeypatch.delenv("WEBST_CHAT_URL")
    endpoint.choose(chat.url, "large", "typed-on-the-page")
    chat.stall_at, project = 3, project_with(teacher="chat")
    run_all_steps(project)
    wait_until(lambda: len(chat.requests) >= 3)
    project.jobs.cancel()
    chat.stall_at, paid = None, set(chat.asked[:29])
    chat.released.set()
    before = len(chat.asked)
    assert run_of(run_all_steps(project)).result().teaching.labelled == len(OWN)
    assert paid.isdisjoint(chat.asked[before:])
    assert {each["Authorization"] for each in chat.headers} == {"Bearer typed-on-the-page"}


def test_a_writer_that_fails_keeps_what_it_wrote(chat):
    chat.script, chat.always = [None] * 6, error(402)
    project = run_all_steps(project_with(sources=["chat"]))
    fetch = project.runs.fetch()
    assert fetch.partial and "is spent" in fetch.error
    chat.always, sent = None, len(chat.requests)
    assert run_of(run_all_steps(project)).result().written == 60
    assert len(chat.requests) - sent == 6


def test_on_a_shared_server_the_operator_chooses_and_each_member_has_a_quota(
    chat, team, monkeypatch
):
    monkeypatch.setenv("WEBST_CHAT_TOKENS", "4000")
    with pytest.raises(InputError, match="operator"):
        endpoint.choose("http://127.0.0.1:1/v1")
    project = project_with(projects_of(OWNER), teacher="chat:other")
    with pytest.raises(InputError, match="operator"):
        project.runs.start_all()
    project.update_settings(teacher="chat")
    assert "today's 4,000 tokens" in run_all_steps(project).jobs.all()[0].error
    assert len(json.dumps(chat.data)) < 4 * 4000
    sharing.share(project, EDITOR, "editor")
    assert run_of(run_all_steps(projects_of(EDITOR).get(project.id))).result().teaching.labelled


@pytest.mark.parametrize(
    "mode",
    [
        {},
        {"compact": True},
        {"everything_else": "tools"},
        {"target_first": True},
        {"names": False},
        {"recipe": "paper"},
        {"kind": "authorship"},
    ],
    ids=str,
)
def test_a_writer_and_a_teacher_work_beside_each_other_mode(chat, tiny_encoders, mode):
    project = project_with(sources=["chat"], teacher="chat")
    project.update_settings(encoder="auto", **mode)
    run = run_of(run_all_steps(project))
    result = run.result()
    assert result.written and run.model(result.kept).card.arm == result.kept
    assert bool(result.teaching) == (not {"recipe", "kind"} & set(mode))
    assert result.accuracy(result.kept) > 0.4 and b"writes its snippets" in run_report(
        project, past_runs(project)[0]
    )
