"""A language model beside a stored run: a second opinion on some rows, or a peer on its tests."""

from webst_core.jobs.folder import Asking, JobFolder
from webst_core.pipeline.asking import PeerTest, SecondOpinion
from webst_core.pipeline.teaching import brief_for_labelling
from webst_core.sources.chat.endpoint import CHAT
from webst_core.sources.gate import Gate
from webst_core.store.data import predictions, rows
from webst_core.store.data.predictions import Predictor
from webst_core.store.state import stored_state


def second_opinion_for(run: JobFolder, share: float) -> SecondOpinion:
    request, struck = run.request(), stored_state(run.access).struck
    brief = brief_for_labelling(request.final_examples, request.settings, struck)
    return SecondOpinion(CHAT, brief, share)


def peer_test_for(run: JobFolder) -> PeerTest:
    request = run.request()
    return PeerTest(CHAT, request.split, request.settings, stored_state(run.access).struck)


def ask(folder: JobFolder, gate: Gate) -> None:
    wanted = folder.load(Asking)
    run, project = JobFolder(folder.access, wanted.run), folder.access.folder
    model = run.model(wanted.arm)
    if wanted.file is None:
        folder.save(peer_test_for(run).run(model, run.pool(), folder.add_event, gate))
        return
    found, second = rows.of_ids(project, wanted.rows), second_opinion_for(run, 1)
    second.ask([row.text for row in found], folder.add_event, gate)
    predictor = Predictor(run.job, wanted.arm, model.description.task, run.request().class_ids)
    labels = {row.id: second.given[row.text] for row in found if row.text in second.given}
    predictions.revise(project, predictor, labels, second.endpoint.model)
