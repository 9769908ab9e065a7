from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
from helpers import METHODS, SHORTENED, clusters, plug_in
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

import fr_bench
from fr_bench.errors import DataError, SettingError
from fr_bench.faces import Faces, LazyFaces
from fr_bench.methods.fusion import Fusion
from fr_bench.methods.subspace import PCA
from fr_bench.support.fingerprint import fingerprint
from fr_bench.testing import contract


@cache
def configured(name):
    return fr_bench.experiments(f"method={name}", *SHORTENED.get(name, []))[0]


@pytest.mark.slow
@pytest.mark.parametrize("check", contract.METHOD_CHECKS)
@pytest.mark.parametrize("name", METHODS)
def test_every_configured_method_keeps_the_contract(name, check):
    if name == "occlusion_cnn":
        pytest.importorskip("torch", reason="needs the cnn extra")
    check(configured(name).pipeline.method)


@pytest.mark.slow
@pytest.mark.parametrize("name", METHODS)
def test_every_configured_method_runs_at_both_resolutions_and_documents_what_it_learns(name):
    if name == "occlusion_cnn":
        pytest.importorskip("torch", reason="needs the cnn extra")
    pipeline = configured(name).pipeline
    contract.runs_at_both_resolutions(pipeline)
    fitted = clone(pipeline.method).fit(pictures(0, 4, False), pictures(1, 1, False))
    assert [name for name in vars(fitted) if f"\n    {name}:" not in type(fitted).__doc__] == []


@pytest.mark.parametrize("name", [*METHODS, "fusion"])
def test_a_gallery_made_on_demand_is_asked_for_in_blocks_and_gives_the_same_scores(name, monkeypatch):
    if name == "occlusion_cnn":
        pytest.importorskip("torch", reason="needs the cnn extra")
    method = Fusion(base=PCA()) if name == "fusion" else clone(configured(name).pipeline.method)
    source, gallery, probes = (pictures(seed, each, method.needs.coupled) for seed, each in [(0, 4), (1, 1), (2, 1)])
    expected, asked = method.fit(source, gallery).decision_function(probes.low_samples), []

    def make(chosen):
        asked.append(len(gallery[chosen]))
        return gallery[chosen]

    monkeypatch.setattr("fr_bench.support.arrays.BLOCK_ELEMENTS", 2 * 16 * 16)
    method.enrol(LazyFaces(gallery.people, make, 16 * 16))
    np.testing.assert_allclose(method.decision_function(probes.low_samples), expected, rtol=1e-3, atol=1e-4)
    assert max(asked) == 4 < len(gallery)


def pictures(seed, each, coupled):
    faces = clusters(seed, 10, each, 16 * 16)
    samples = (faces.samples.reshape(-1, 16, 16) / 20 + 0.5).clip(0, 1)
    return Faces(samples, faces.people, samples[:, ::2, ::2] if coupled else None)


def test_a_gallery_made_on_demand_can_be_read_whole_and_is_checked():
    gallery = pictures(0, 1, coupled=True)
    lazy = LazyFaces(gallery.people, gallery.__getitem__, 2**22)
    np.testing.assert_array_equal(lazy.samples, gallery.samples)
    np.testing.assert_array_equal(lazy.low, gallery.low)
    with pytest.raises(DataError, match="NaN"):
        PCA().fit(gallery, gallery).enrol(lazy.with_pictures(lambda each: each * np.nan))


@pytest.mark.parametrize("check", contract.METHOD_CHECKS[:3] + contract.METHOD_CHECKS[-1:])
def test_the_printed_solver_keeps_the_contract_but_for_accuracy(check):
    check(fr_bench.experiments("method.solver=printed", "method.rounds=2")[0].pipeline.method)


@pytest.mark.parametrize("name", METHODS)
def test_a_config_lists_every_parameter_and_its_method_can_be_cloned(name):
    experiment = configured(name)
    assert experiment.pipeline.method.get_params(deep=False).keys() <= experiment.config["method"].keys()
    assert experiment.config["method"]["fidelity"]
    assert fingerprint(clone(experiment.pipeline.method)) == fingerprint(experiment.pipeline.method)


@dataclass(kw_only=True)
class Faulty(PCA):
    fault: str = ""

    def learn(self, source, gallery):
        super().learn(source, gallery)
        self.first_gallery_ = gallery
        if self.fault == "leaves_inputs_unchanged":
            source.samples[0] += 1
        if self.fault == "survives_degenerate_data":
            np.linalg.cholesky(np.eye(2) * gallery.samples.any())

    def remember(self, gallery):
        super().remember(self.first_gallery_ if self.fault == "enrols_a_new_gallery" else gallery)

    def compare(self, probes):
        if self.fault == "enrols_a_new_gallery":
            return self.transform(probes) @ self.templates_.T
        scores = super().compare(probes)
        faulty = {
            "deterministic": scores + np.random.default_rng().random(),
            "scores_each_probe_alone": scores - scores.mean(axis=0),
            "recognises_faces": -scores,
        }
        return faulty.get(self.fault, scores)


@pytest.mark.parametrize("check", contract.METHOD_CHECKS)
def test_each_check_catches_its_fault(check):
    with pytest.raises(DataError if check is contract.enrols_a_new_gallery else contract.ContractError):
        check(Faulty(fault=check.__name__))


def test_bad_arrays_and_parameters_are_refused_at_the_door():
    source, gallery = clusters(0), clusters(1, each=1)
    with pytest.raises(DataError, match="not fitted"):
        PCA().predict(gallery.samples)
    with pytest.raises(SettingError, match="energy must be a number above 0 and at most 1"):
        PCA(energy=2).fit(source, gallery)
    with pytest.raises(DataError, match="one person"):
        PCA().fit(source, Faces(gallery.samples, gallery.people[1:]))
    with pytest.raises(DataError, match=r"shape \(12,\)"):
        PCA().fit(source, gallery).predict(gallery.samples[:, 1:])
    with pytest.raises(DataError, match="NaN"):
        PCA().fit(source, gallery).predict(gallery.samples * np.nan)


def test_ties_go_to_the_first_enrolled_and_a_person_gets_their_best_picture():
    source, faces = clusters(0), clusters(1, each=1).samples
    fitted = PCA().fit(source, Faces(faces[[0, 1, 0, 2]], np.array(["zed", "amy", "bob", "zed"])))
    assert fitted.classes_.tolist() == ["zed", "amy", "bob"]
    assert fitted.predict(faces[:3]).tolist() == ["zed", "amy", "zed"]


COUPLED = """coupled = True

    def remember(self, gallery):
        self.templates_ = self.transform(gallery.low)
"""


@pytest.mark.parametrize(
    ("kept", "fields", "message"),
    [
        ("gallery.low[0].size", COUPLED, "whole probes"),
        ("300 + 0 * gallery.samples.reshape(len(gallery), -1)[0, 300]", "", "probes of 16 pixels"),
    ],
)
def test_check_tries_both_resolutions(cli, kept, fields, message):
    outcome = cli("check", *plug_in(kept, fields=fields))
    assert outcome.status == 1
    assert "6 passed, 1 failed" in outcome.out
    assert f"with {message}" in outcome.out


@pytest.mark.parametrize(
    "scores", [lambda s: s[:, :-1], lambda s: s.T, lambda s: s[0], lambda s: s[..., None], lambda s: s.astype(complex)]
)
def test_scores_of_another_shape_are_refused(scores, monkeypatch):
    fitted, compare = PCA().fit(clusters(0), clusters(1, each=1)), PCA.compare
    monkeypatch.setattr(PCA, "compare", lambda self, probes: scores(compare(self, probes)))
    with pytest.raises(DataError, match=r"shape \(4, 6\)"):
        fitted.predict(clusters(2).samples[:4])


def test_an_embedding_of_another_shape_is_refused(monkeypatch):
    monkeypatch.setattr(PCA, "transform", lambda self, samples: samples.T)
    with pytest.raises(DataError, match="one row for each"):
        PCA().fit(clusters(0), clusters(1, each=1))


def test_scikit_learn_can_tell_whether_a_method_is_fitted():
    check_is_fitted(PCA().fit(clusters(0), clusters(1)))
    with pytest.raises(NotFittedError):
        check_is_fitted(PCA())


@pytest.mark.parametrize("name", METHODS)
def test_fusion_passes_on_all_that_its_method_needs(name):
    base = configured(name).pipeline.method
    own, wrapped = vars(base.needs), vars(Fusion(base=base).needs)
    adapted = {"photometric", "own_photometric", "gallery_copies", "extra_bytes"}
    assert {key for key in own if own[key] != wrapped[key]} <= adapted
    assert wrapped["extra_bytes"](100, 10) == own["extra_bytes"](100, 40)
