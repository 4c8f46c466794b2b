import json
import pickle

import pytest

import lidka


def test_threads_do_not_change_the_results():
    results = lidka.search(seed="test_", soups=300, threads=1)
    assert results == lidka.search(seed="test_", soups=300, threads=3)
    assert results == pickle.loads(pickle.dumps(results))
    assert (results.soups, results.rule, results.symmetry) == (300, "B3/S23", "C1")
    assert list(results.census)[2] == "xs6_696"
    assert results.names["xs6_696"] == "beehive"
    assert json.loads(results.to_text("json"))["census"] == results.census


def test_a_sample_soup_yields_its_object():
    results = lidka.search("k", 40, rule="HighLife", symmetry="D2_+1")
    rarest = list(results.census)[-1]
    assert rarest in lidka.load(results.samples[rarest][0]).census().census


def test_a_checkpoint_is_extended(tmp_path):
    path = tmp_path / "search.json"
    lidka.search("test_", 40, checkpoint=path)
    longer = lidka.search("test_", 100, checkpoint=path)
    assert longer == lidka.SearchResults.load(path) == lidka.search("test_", 100)


def test_merging_refuses_to_count_a_soup_twice():
    first, second = lidka.search("a", 10), lidka.search("b", 20)
    assert first.merge(second).soups == 30
    with pytest.raises(ValueError, match="counted twice"):
        first.merge(second, first)


def test_a_checkpoint_that_does_not_fit_is_left_alone(tmp_path):
    other_rule, damaged = tmp_path / "other.json", tmp_path / "damaged.json"
    lidka.search("a", 5, rule="B36/S23", checkpoint=other_rule)
    damaged.write_text("my notes")
    for path, message in [(other_rule, "B36/S23"), (damaged, "not a search checkpoint")]:
        before = path.read_bytes()
        with pytest.raises(ValueError, match=message):
            lidka.search("a", 5, checkpoint=path)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"soups": -1}, ValueError, "soups must be"),
        ({"soups": 1e3}, TypeError, "float"),
        ({"symmetry": "Z9"}, ValueError, "choose from C1"),
        ({"rule": "B3/S23:T9,9"}, lidka.RuleError, "open plane"),
        ({"soups": 10**15, "checkpoint": "no/such/folder.json"}, FileNotFoundError, "folder"),
    ],
)
def test_bad_searches_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        lidka.search(**{"seed": "a", "soups": 1, **arguments})
