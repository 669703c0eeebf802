"""Suggesting classes for a project's texts, as a job."""

from webst_core.advice.groups import Group, check_count, texts_to_group
from webst_core.corpus.corpus import Corpus
from webst_core.jobs.folder import Grouping, Groups
from webst_core.projects.project import Project
from webst_core.recipes.common_options import ENCODER
from webst_core.store.job import Job


def start_grouping(project: Project, count: int) -> None:
    """Only the latest suggestion is kept."""
    whole, earlier = project.texts.corpus(), latest_grouping(project)
    sample = Corpus(documents=(), unlabelled=texts_to_group(whole), language=whole.language)
    check_count(count, len(sample.unlabelled))
    encoder = project.state.settings[ENCODER]
    project.jobs.start("group", Grouping(corpus=sample, encoder=encoder, count=count))
    if earlier:
        project.jobs.delete(earlier)


def latest_grouping(project: Project) -> Job | None:
    return next((job for job in project.jobs.all() if job.kind == "group"), None)


def groups_of(project: Project, job: Job) -> list[Group]:
    """None if their texts have left the project since."""
    groups, corpus = project.jobs.folder(job).load(Groups).groups, project.texts.corpus()
    known = {*corpus.texts, *corpus.unlabelled}
    return list(groups) if all(text in known for each in groups for text in each.texts) else []
