import numpy as np
import pytest
from helpers import clusters, demo_pixels
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, ndimage
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge

import fr_bench
from fr_bench.errors import NotApplicableError, SettingError
from fr_bench.faces import Faces
from fr_bench.features.descriptors import HOG
from fr_bench.methods.recommended import Recommended, enlarge, estimator, filters, metric, surprise, vectors, warps
from fr_bench.methods.recommended.camera import Camera
from fr_bench.methods.recommended.enlarge import resized
from fr_bench.methods.recommended.pictures import log_brightness
from fr_bench.methods.recommended.straighten import learn_straightener
from fr_bench.numerics.vectors import cosines, flatten, unit

SMALL = {"filter_pairs": 6, "virtual_views": 4, "dimensions": 400}


def demo(people, pictures, side=32, low=None):
    chosen = demo_pixels()[people, pictures]
    samples = resized(np.concatenate(chosen) / 255, side, side).astype(float)
    return Faces(samples, np.repeat(np.arange(40)[people], chosen.shape[1]), low and resized(samples, low, low))


def demo_problem(side=32, low=None):
    parts = (np.s_[:20], np.s_[:4]), (np.s_[20:], np.s_[:1]), (np.s_[20:], np.s_[1:])
    return [demo(people, pictures, side, low) for people, pictures in parts]


@pytest.fixture(scope="module")
def logs():
    return log_brightness(demo(np.s_[:6], np.s_[:2], 16).samples, even_light=False).astype(np.float32)


@pytest.fixture(scope="module")
def bank(logs):
    return filters.learn_filters(logs, 3, 4, np.random.default_rng(0))


def test_pooled_responses_match_a_loop_over_pixels(bank, logs):
    padded, expected, weights = np.pad(logs[0], 1, "reflect"), np.zeros((4, 4, 8)), np.zeros((4, 4, 1))
    for row, column in np.ndindex(16, 16):
        patch = padded[row : row + 3, column : column + 3].ravel()
        patch = bank.whitening @ (patch - patch.mean())
        response = np.maximum(bank.filters @ patch / (np.linalg.norm(patch) + filters.SOFTNESS) - filters.THRESHOLD, 0)
        for down, across in np.ndindex(4, 4):
            distance = np.hypot(row - (4 * down + 1.5), column - (4 * across + 1.5))
            weight = np.exp(-0.5 * (distance / (4 * filters.POOLING_WIDTH)) ** 2)
            expected[down, across] += weight * response
            weights[down, across] += weight
    np.testing.assert_allclose(bank.pooled(logs, 4)[0], np.sqrt(expected / weights), atol=1e-4)


@pytest.mark.parametrize("cells", [4, 5])
def test_mirroring_the_cells_equals_describing_the_mirror_image(bank, logs, cells):
    np.testing.assert_allclose(
        filters.mirrored(bank.pooled(logs, cells)), bank.pooled(logs[:, :, ::-1], cells), atol=1e-3
    )


def test_evening_the_light_lessens_a_shadow_across_the_face():
    faces = demo(np.s_[:6], np.s_[:1], 64).samples
    shaded = faces * np.geomspace(0.1, 1, 64)
    plain, evened = (
        np.abs(log_brightness(shaded, even) - log_brightness(faces, even)).mean() for even in (False, True)
    )
    assert evened < 0.7 * plain


def test_surprise_is_the_logarithm_of_a_mahalanobis_distance_over_its_usual_value(monkeypatch):
    monkeypatch.setattr(surprise, "NEIGHBOURHOOD", 0.01)
    generator = np.random.default_rng(0)
    cells = generator.normal(size=(60, 2, 2, 4)) @ generator.normal(size=(4, 4)) + generator.normal(size=(2, 2, 4))
    both = np.concatenate([cells, filters.mirrored(cells)])
    scatter = np.cov(both[:, 1, 0].T, bias=True) + surprise.RIDGE * both.var(axis=0).mean() * np.eye(4)
    distances = cdist(both[:, 1, 0], both.mean(axis=0)[1, :1], "mahalanobis", VI=np.linalg.inv(scatter))[:, 0] ** 2
    found = surprise.learn_cell_model(cells, cells.mean(axis=0)).surprise(both)[:, 1, 0]
    np.testing.assert_allclose(found, np.log(distances / distances.mean() + surprise.LEAST_DISTANCE), atol=1e-4)


def test_learned_filters_fit_the_patches_better_than_those_they_start_from(bank, logs, monkeypatch):
    monkeypatch.setattr(filters, "ROUNDS", 0)
    start = filters.learn_filters(logs, 3, 4, np.random.default_rng(0))
    patches = np.concatenate(filters.patches_of(logs, 3).transpose(0, 2, 1)) @ bank.whitening.T
    learned, unlearned = (cosines(patches, each.filters).max(axis=1).mean() for each in (bank, start))
    assert learned > unlearned + 0.02


def test_a_sideways_movement_is_a_shift_in_proportion_to_the_width():
    faces = resized(demo(np.s_[:1], np.s_[:1]).samples, 20, 32)
    amounts = np.eye(warps.MOVEMENTS)[:1] * 5 / warps.SHIFT
    expected = ndimage.shift(faces[0], (0, -2.5), order=1, mode="nearest")
    np.testing.assert_allclose(warps.moved(faces, amounts)[0], expected, atol=1e-5)


def test_a_turn_of_the_head_moves_the_nose_and_leaves_the_eyes():
    columns = np.indices((1, 64, 64))[2].astype(float)
    shift = np.abs(warps.moved(columns, 2 * np.eye(warps.MOVEMENTS)[4:5]) - columns)[0]
    assert shift[26:28, [21, 42]].max() < 0.2
    assert shift[38, 32] > 3


def test_the_enlarger_is_ridge_regression_on_faces_and_their_mirror_images():
    faces = demo(np.s_[:10], np.s_[:], low=6)
    learned = enlarge.learn_enlarger([(part.low, part.samples) for part in (faces[:30], faces[30:])], 16)
    small, full = (np.concatenate([each, each[:, :, ::-1]]).astype(float) for each in (faces.low, faces.samples))
    oracle = Ridge(alpha=enlarge.RIDGE * (small**2).sum() / 36, fit_intercept=False)
    oracle.fit(flatten(small), flatten(resized(full, 16, 16) - resized(small, 16, 16)))
    new = demo(np.s_[30:], np.s_[:1], low=6)
    smooth = resized(new.low, 16, 16)
    np.testing.assert_allclose(flatten(learned(new.low) - smooth), oracle.predict(flatten(new.low)), atol=1e-3)


@given(st.integers(0, 999), st.integers(2, 9), st.integers(2, 12), st.floats(0.01, 3), st.floats(0.01, 3))
def test_products_under_the_whitening_are_ridge_coefficients(seed, width, people, ridge, contrast):
    generator = np.random.default_rng(seed)
    changes, gallery, probe = (generator.normal(size=(rows, width)) for rows in (5, people, 1))
    within = changes.T @ changes
    values, vectors = np.linalg.eigh(within / np.diag(within).mean() + ridge * np.eye(width))
    root = vectors / np.sqrt(values)
    lengths = np.linalg.norm(gallery @ root, axis=1)
    oracle = Ridge(alpha=1 / contrast, fit_intercept=False).fit((gallery @ root).T / lengths, (probe @ root)[0])

    whitening = metric.learn_whitening(within, gallery, ridge, contrast)
    products = (probe @ whitening @ (gallery @ whitening).T)[0]
    np.testing.assert_allclose(contrast * products / lengths, oracle.coef_, atol=1e-8)


def test_localising_fades_the_covariances_of_distant_cells_only():
    generator = np.random.default_rng(0)
    changes, source, gallery = generator.normal(size=(3, 9, 3))
    places = np.array([[0.0, 0.0], [0.0, 0.0], [40.0, 0.0]])
    near = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    within, between = metric.localised(changes.T @ changes, source, gallery, places, 0.75)
    noise = 0.75 * metric.GALLERY_AS_NOISE * near * (gallery.T @ gallery)
    np.testing.assert_allclose(within, np.where(near, 1, 0.25) * (changes.T @ changes) + noise)
    np.testing.assert_allclose(between, np.where(near, 1, 0.25) * (source.T @ source + gallery.T @ gallery))


def test_emphasis_stretches_each_discriminant_by_its_eigenvalue():
    within, between = (rows.T @ rows for rows in np.random.default_rng(0).normal(size=(2, 9, 4)))
    values, discriminants = linalg.eigh(between, within)
    emphasised = metric.emphasised(np.linalg.inv(np.linalg.cholesky(within)).T, between, 0.3)
    expected = discriminants * (1 + 0.3 * values / values.mean()) @ discriminants.T
    np.testing.assert_allclose(emphasised @ emphasised.T, expected)


def test_local_axes_keep_the_strongest_components_of_all_groups():
    generator = np.random.default_rng(0)
    grouped = generator.normal(size=(50, 3, 4)) @ generator.normal(size=(4, 4)) * [[1], [2], [0.5]] + 7
    strengths = [np.linalg.svd(group - group.mean(axis=0))[1] for group in grouped.transpose(1, 0, 2)]
    kept = metric.learn_local_axes(grouped, 5)(grouped)
    np.testing.assert_allclose(np.sort(kept.std(axis=0)), np.sort(np.ravel(strengths))[-5:] / np.sqrt(50))


def test_neither_exposure_nor_mirroring_changes_a_probe_s_scores():
    source, gallery, probes = demo_problem(low=8)
    fitted = Recommended(**SMALL).fit(source, gallery)
    scores = fitted.decision_function(probes.low)
    np.testing.assert_allclose(fitted.decision_function(0.3 * probes.low[:, :, ::-1]), scores, atol=1e-3)
    np.testing.assert_allclose(fitted.decision_function(probes.low[7:8]), scores[7:8], atol=1e-5)


@pytest.mark.parametrize("low", [None, 8])
def test_it_beats_matching_pixels(low):
    source, gallery, probes = demo_problem(low=low)
    pixels = [flatten(each.low_samples) - flatten(gallery.low_samples).mean(axis=0) for each in (probes, gallery)]
    plain = np.mean(gallery.people[cosines(*pixels).argmax(axis=1)] == probes.people)
    assert np.mean(Recommended().fit(source, gallery).predict(probes.low_samples) == probes.people) > plain


def lead(settings, source, gallery, probes):
    """The true match's mean score, in deviations of the probe's scores. It is steadier than rank-1 on a few people."""
    scores = Recommended(**SMALL | settings).fit(source, gallery).decision_function(probes.samples)
    return np.mean((scores[np.arange(len(scores)), probes.labels] - scores.mean(axis=1)) / scores.std(axis=1))


@pytest.mark.parametrize("region", [np.s_[:, 8:15, 3:29], np.s_[:, 19:, 4:28], np.s_[:, :, :12]])
@pytest.mark.parametrize("with_source", [True, False])
def test_distrust_finds_a_striped_cover_wherever_it_is(region, with_source):
    # Without the hair, which alone tells these people apart.
    inner = (each.with_pictures(lambda faces: resized(faces[:, 14:60, 8:56], 32, 32)) for each in demo_problem(64))
    source, gallery, probes = inner
    probes.samples[region] = (np.indices(probes.samples.shape)[1:].sum(axis=0) // 2 % 2)[region]
    distrusting, trusting = (
        lead(each, source if with_source else None, gallery, probes) for each in ({}, {"distrust": 0})
    )
    assert distrusting > trusting


def test_even_light_recognises_faces_in_patchy_shade():
    source, gallery, probes = demo_problem(64)
    shade = resized(np.random.default_rng(0).normal(size=(len(probes), 6, 6)), 64, 64)
    shaded = Faces(probes.samples * np.exp(1.5 * shade), probes.people)
    assert lead({}, source, gallery, shaded) > 1.03 * lead({"even_light": False}, source, gallery, shaded)


@pytest.mark.parametrize(
    ("shape", "low"), [((4, 4), None), ((128, 128), None), ((9, 31), None), ((56, 46), (7, 5)), ((128, 96), (64, 48))]
)
def test_any_size_of_picture_finds_itself(shape, low):
    samples = resized(demo_pixels()[:8, 0] / 255, *shape)
    faces = Faces(samples, np.arange(8), low and resized(samples, *low))
    fitted = Recommended(**SMALL).fit(faces[:4], faces[4:])
    assert fitted.predict(faces.low_samples[4:]).tolist() == [4, 5, 6, 7]


@pytest.mark.parametrize(
    "switch",
    [
        {"mirror": False},
        {"oval": False},
        {"locality": 0.0},
        {"emphasis": 0.0},
        {"enlarge": False},
        {"straighten": False},
        {"virtual_views": 0},
        {"spoil_views": False},
        {"source_variation": False},
    ],
)
def test_each_switch_of_the_ablation_changes_the_scores(switch):
    source, gallery, probes = demo_problem(low=8)
    first, second = (Recommended(**SMALL | each).fit(source[:20], gallery) for each in ({}, switch))
    assert np.abs(first.decision_function(probes.low[:9]) - second.decision_function(probes.low[:9])).max() > 0.02


def test_blocks_of_whole_people_give_the_same_metric_as_one_block(monkeypatch):
    source, gallery = clusters(0, people=12)[np.random.default_rng(0).permutation(48)], clusters(1, each=1)
    whole = Recommended(virtual_views=0).fit(source, gallery)
    monkeypatch.setattr(estimator, "BLOCK_VIEWS", 8)
    in_blocks = Recommended(virtual_views=0).fit(source, gallery)
    np.testing.assert_allclose(in_blocks.transform(source.samples), whole.transform(source.samples), atol=1e-4)


def test_half_the_views_of_a_spoiling_camera_are_noisy_in_proportion_to_brightness():
    flat = Faces(np.full((400, 16, 16), 0.5), np.arange(400))
    _, (seen, full) = Camera((16, 16), spoils=True).views(flat, 1, np.random.default_rng(0))
    noise = seen.std(axis=(1, 2)) / 0.5
    assert np.ptp(full) < 1e-6
    assert np.mean(noise > 1e-5) == pytest.approx(0.5, abs=0.08)
    assert np.sqrt(np.mean(noise[noise > 1e-5] ** 2)) == pytest.approx(0.03, rel=0.2)


def test_an_enrolled_vector_mixes_its_shrunk_twin_with_a_ridge_regression_of_the_drift(monkeypatch):
    monkeypatch.setattr(vectors, "gallery_mean", lambda gallery, source: gallery.mean(axis=0))
    source, gallery, new = (clusters(seed, low=12) for seed in range(3))
    full, drift = (
        np.concatenate([part(each) - part(each).mean(axis=0) for each in (source, gallery)])
        for part in (lambda each: unit(each.samples), lambda each: unit(each.low) - unit(each.samples))
    )
    oracle = Ridge(alpha=vectors.DRIFT_RIDGE * (full**2).sum() / 12, fit_intercept=False).fit(full, drift)
    centred = unit(new.samples) - unit(gallery.samples).mean(axis=0)
    drifted = unit(gallery.low).mean(axis=0) + centred + vectors.DRIFT_SHARE * oracle.predict(centred)
    enrolled = vectors.learn_vector_describer(source, gallery).enrolled(new.samples, new.low)
    expected = vectors.FULL_SHARE * drifted + (1 - vectors.FULL_SHARE) * unit(new.low)
    np.testing.assert_allclose(enrolled[:, 0], expected, atol=1e-6)


def test_it_learns_from_the_source_which_directions_of_long_vectors_to_ignore():
    generator = np.random.default_rng(0)
    nuisance, labels = generator.normal(size=(5, 300)), np.repeat(np.arange(40), 4)
    samples = generator.normal(size=(40, 300))[labels] + 2 * generator.normal(size=(160, 5)) @ nuisance
    faces = Faces(samples, labels, samples + 1 + generator.normal(size=samples.shape))
    source, gallery, probes = faces[:80], faces[80::4], faces[81::4]
    with_source, without = (
        np.mean(Recommended(source_variation=used).fit(source, gallery).predict(probes.low) == probes.people)
        for used in (True, False)
    )
    assert without < 0.7 < 0.9 < with_source


@pytest.mark.parametrize("samples", [np.zeros((4, 7)), np.ones((4, 7)), np.eye(4), np.arange(4.0)[:, None]])
@pytest.mark.parametrize("shrunk", [False, True])
def test_degenerate_vectors_give_finite_scores(samples, shrunk):
    faces = Faces(samples, np.arange(4), samples[::-1] if shrunk else None)
    assert np.isfinite(Recommended().fit(faces[:2], faces[2:]).decision_function(samples)).all()


def test_straightening_lessens_a_misalignment_of_unseen_people():
    seen, unseen = (
        log_brightness(demo(people, np.s_[:5]).samples, even_light=True) for people in (np.s_[:30], np.s_[30:])
    )
    straightener = learn_straightener(seen, np.random.default_rng(0))
    shifted = ndimage.shift(unseen, (0, 0.7, -0.7), order=1, mode="nearest")
    before, after = shifted - unseen, straightener(shifted) - straightener(unseen)
    assert np.linalg.norm(after) < 0.8 * np.linalg.norm(before)


def test_with_a_network_a_score_is_the_weighted_mean_of_two_separate_fits():
    def described(pictures):
        return unit(HOG().describe(pictures)) + unit(HOG().describe(pictures[:, :, ::-1]))

    source, gallery, probes = (faces[:20] for faces in demo_problem(low=8))
    as_vectors = (Faces(described(each.samples), each.people, described(each.low)) for each in (source, gallery))
    by_vectors = Recommended(**SMALL).fit(*as_vectors).decision_function(described(probes.low))
    by_pictures = Recommended(**SMALL).fit(source, gallery).decision_function(probes.low)
    joined = Recommended(**SMALL, network=HOG(), network_share=0.7).fit(source, gallery)
    np.testing.assert_allclose(joined.decision_function(probes.low), 0.3 * by_pictures + 0.7 * by_vectors, atol=1e-4)


def test_vectors_of_two_lengths_are_refused():
    with pytest.raises(NotApplicableError, match="not 12 and 5"):
        Recommended().fit(clusters(0, low=5), clusters(1, each=1, low=5))


def test_it_far_outdoes_adasda_on_the_development_people(data):
    ours, theirs = (
        fr_bench.run(*method, "source=muct", "target=lfw_dev", "preprocess=lr12").rank1.item()
        for method in (["method=recommended", "method.filter_pairs=8", "method.dimensions=600"], ["method=adasda"])
    )
    assert ours > 1.4 * theirs


def test_even_patches_are_refused():
    with pytest.raises(SettingError, match="odd numbers"):
        Recommended(patch_sides=[3, 4]).check()


def test_the_config_holds_the_defaults():
    assert fr_bench.experiments("method=recommended")[0].pipeline.method == Recommended()
