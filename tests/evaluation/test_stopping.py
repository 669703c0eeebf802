import numpy as np
import pytest

from webst_core.evaluation.stopping import RECALL, Sample


@pytest.mark.parametrize(("wanted", "found"), [(100, 90), (100, 94), (20, 18)])
def test_the_promise_holds_though_the_test_is_read_after_every_text(wanted, found):
    chance, unread, kept = np.random.default_rng(1), 300, []
    for _ in range(150):
        finds = np.sort(chance.choice(unread, wanted - found, replace=False)).tolist()
        for since, next_find in enumerate([*finds, unread]):
            if Sample(unread, found, next_find, since, since, unread - next_find).may_stop:
                break
        kept.append(found + since >= RECALL * wanted)
    assert np.mean(kept) >= 0.92  # 95%, less the chance in 150 runs


def test_it_may_stop_after_just_as_many_more_as_it_said():
    more = Sample(1000, 100, 0, 0, 0, 1000).more_to_draw
    assert more == 393  # six that were missed would all escape the sample one time in twenty
    assert not Sample(1000, 100, more - 1, 0, 0, 1001 - more).may_stop
    assert Sample(1000, 100, more, 0, 0, 1000 - more).most_remaining == 5
