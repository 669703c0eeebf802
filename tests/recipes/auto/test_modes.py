"""Every pair of modes works, or is refused with its reason before anything is sent."""

from itertools import combinations

import pytest

from tests.support.helpers import corpus_of
from tests.support.names import ARTICLES, EXAMPLES, NAMES, TEST, write_encyclopedia
from webst_core import InputError, load_model
from webst_core.corpus.corpus import Document
from webst_core.model.file import model_bytes
from webst_core.pipeline.comparing import run_all
from webst_core.pipeline.looking_up import as_read_by
from webst_core.pipeline.splitting import make_split
from webst_core.projects.listing import Projects
from webst_core.recipes.settings import Settings
from webst_core.sources.registry import open_sources

OPTIONS = {"look_up": True, "target_first": True, "compact": True, "thorough": True}
OPTIONS |= {"everything_else": "band", "encoder": "none"}
MODES = [*OPTIONS, "no_labels", "multi_label"]
REFUSED = {
    ("look_up", "compact"): "reads only plain texts",
    ("look_up", "thorough"): "reads only plain texts",
    ("target_first", "compact"): "reads only plain texts",
    ("target_first", "thorough"): "reads only plain texts",
    ("thorough", "multi_label"): "chooses one class",
    ("everything_else", "multi_label"): "no class can stand for everything else",
}
KINDS = {"bird": "a songbird", "river": "a river", "band": "a rock band"}


def run_in(modes, folder):
    def written(documents):
        if "target_first" in modes:
            return [Document(f"{name}\n{ARTICLES[name]}", kind) for name, kind in documents]
        if "look_up" in modes:
            return documents
        return [Document(ARTICLES[name], kind) for name, kind in documents]

    examples, own = written(EXAMPLES), [text for text, _ in written(TEST[12:])]
    corpus = corpus_of([] if "no_labels" in modes else examples).with_extras(KINDS, own)
    settings = Settings(**{name: OPTIONS[name] for name in modes if name in OPTIONS})
    split = make_split(corpus.changed(multi_label="multi_label" in modes), settings)
    split = split.changed(test=written(TEST[:12]))
    source = str(write_encyclopedia(folder / "web.jsonl"))
    sources = open_sources((source,), "en") if "look_up" in modes else None
    return split, run_all(split, settings, sources)


def pairs():
    for pair in combinations(MODES, 2):
        needs_meaning = pair[0] in ("look_up", "target_first") and pair[1] not in OPTIONS
        needs_real = pair not in REFUSED and ("thorough" in pair or needs_meaning)
        marks = [pytest.mark.real] if needs_real else []
        yield pytest.param(pair, "real" if needs_real else "tiny", marks=marks, id="+".join(pair))


@pytest.mark.parametrize("pair, each_encoder", list(pairs()), indirect=["each_encoder"])
def test_a_pair_of_modes(pair, each_encoder, tmp_path):
    if pair in REFUSED:
        with pytest.raises(InputError, match=REFUSED[pair]):
            run_in(pair, tmp_path)
        return
    split, run = run_in(pair, tmp_path)
    (tmp_path / "m").write_bytes(model_bytes(run.models["filter"]))
    model = load_model(tmp_path / "m")
    texts = as_read_by(model, [each.text for each in split.test], run.pool)
    assert list(model.classify(texts)["predicted"]) == [each.label for each in split.test]
    facts = model.description
    assert facts.searches == ("look_up" in pair)
    assert facts.has_target == ("target_first" in pair)
    assert facts.everything_else == ("band" if "everything_else" in pair else None)
    assert bool(facts.multi_label) == ("multi_label" in pair)
    if "compact" in pair or "encoder" in pair:
        assert model.encoder is None
    if "thorough" in pair:
        assert (run.teacher or model).is_thorough


def test_a_project_is_refused_before_its_source_hears_of_any_name(fake_wiki):
    project = Projects().create("Names")
    for name, kind in NAMES[:6]:
        project.files.add_typed(kind, name)
    settings = Settings(look_up=True, compact=True)
    project.update(sources=(f"mediawiki:{fake_wiki.url}",), settings=settings)
    with pytest.raises(InputError, match="reads only plain texts"):
        project.runs.start_all()
    assert not project.jobs.all()
