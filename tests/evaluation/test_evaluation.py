from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import norm, permutation_test
from sklearn.metrics import roc_auc_score, roc_curve, top_k_accuracy_score

from fr_bench.evaluation.comparison import Tally, difference, mean_tally, p_values, standings
from fr_bench.evaluation.identification import IdentificationResults
from fr_bench.evaluation.intervals import rate, rate_of_counts
from fr_bench.evaluation.open_set import open_set
from fr_bench.evaluation.roc import Trials, identification_trials
from fr_bench.evaluation.scores import PairScores, Probes, Scores
from fr_bench.evaluation.verification import best_threshold, decide

seeds = st.integers(0, 10**6)


def scored(values, truth, blocks=1, missed=(), lost=()):
    people, rows = np.arange(values.shape[1]).astype(str), np.arange(len(truth))
    sets, names = {"all": np.ones(len(truth), bool)}, rows.astype(str)
    probes = Probes(truth.astype(str), names, names, sets, np.isin(rows, missed), np.isin(rows, lost), rows + 8.0, {})
    return Scores.of(iter(np.array_split(values, blocks)), people, probes)


@pytest.mark.parametrize("limit", [1, 10**8])
def test_a_probe_with_no_face_is_wrong_at_every_rank_and_threshold(monkeypatch, limit):
    monkeypatch.setattr("fr_bench.evaluation.scores.FULL_MATRIX_LIMIT", limit)
    truth = np.arange(20) % 4
    values = np.eye(4)[truth] + np.random.default_rng(0).random((20, 4)) / 2
    results = IdentificationResults([scored(values, truth, 3, missed=[0, 4, 7, 13, 19])])
    (row,) = results.summary()
    assert (row["n_probes"], row["n_no_face"], row["rank1"], row["rank15"]) == (20, 5, 75, 75)
    assert results.cmc().tolist() == [0.75] * 4
    rates = results.rates("all", [1])
    assert (rates["open set at 1% false alarms"].value, rates["EER"].value) == pytest.approx((0.75, 0.25))
    assert np.isfinite(list(rates.values())).all()


def random_scores(seed, people=12, each=5, decimals=7, spread=0.0):
    generator, truth = np.random.default_rng(seed), np.repeat(np.arange(people), each)
    values = generator.normal(size=(len(truth), people))
    values[np.arange(len(truth)), truth] += 1.5 + spread * generator.normal(size=people)[truth]
    return values.round(decimals).astype(np.float32), truth


@given(seeds)
def test_rank_k_and_the_cmc_match_scikit_learn(seed):
    values, truth = random_scores(seed)
    found = IdentificationResults([scored(values, truth, blocks=3)])
    expected = [top_k_accuracy_score(truth, values, k=k) for k in (1, 2, 3, 4, 5)]
    assert found.cmc()[:5] == pytest.approx(expected)
    assert found.tally(rank=3).rate().value == pytest.approx(expected[2])


def test_ties_go_to_the_lowest_gallery_index():
    assert scored(np.ones((3, 3)), np.arange(3)).ranks.tolist() == [1, 2, 3]


@given(seeds, st.sampled_from([0, 1, 7]))
def test_the_roc_its_area_and_the_eer_match_scikit_learn_with_and_without_ties(seed, decimals):
    values, truth = random_scores(seed, decimals=decimals)
    genuine = (np.arange(12) == truth[:, None]).ravel()
    false_accepts, true_accepts, _ = roc_curve(genuine, values.ravel(), drop_intermediate=False)
    trials = identification_trials([scored(values, truth)], "all")
    assert trials.auc().value == pytest.approx(roc_auc_score(genuine, values.ravel()))
    assert trials.eer().value == pytest.approx(
        brentq(lambda x: 1 - x - np.interp(x, false_accepts, true_accepts), 0, 1), abs=1e-6
    )
    corners = {tuple(point) for point in np.round([false_accepts, true_accepts], 9).T}
    assert {tuple(point) for point in np.round(trials.curve[:2], 9).T} <= corners


@given(seeds, st.sampled_from([0.01, 0.1, 0.5]))
def test_the_open_set_rate_matches_the_loop(seed, level):
    values, truth = random_scores(seed)
    hits, alarms = [], []
    for enrolled in (list(range(0, 12, 2)), list(range(1, 12, 2))):
        for row, person in zip(values, truth, strict=True):
            if person in enrolled:
                hits.append(row[person] if row[person] == row[enrolled].max() else -np.inf)
            else:
                alarms.append(row[enrolled].max())
    threshold = min(each for each in alarms if np.mean(np.array(alarms) > each) <= level)
    found = open_set([scored(values, truth)], "all")
    assert found.rate_at(level).value == pytest.approx(np.mean(np.array(hits) > threshold))
    assert found.curve().true_accepts[found.curve().thresholds == threshold] == pytest.approx(
        found.rate_at(level).value
    )


def test_truncated_scores_keep_ranks_exact_and_the_roc_close(monkeypatch):
    values, truth = random_scores(0, people=300, each=2)
    full = scored(values, truth)
    monkeypatch.setattr("fr_bench.evaluation.scores.FULL_MATRIX_LIMIT", 1000)
    cut = scored(values, truth, blocks=7)
    assert (cut.values.shape, cut.impostor_counts.sum()) == ((600, 100), 600 * 299)
    np.testing.assert_array_equal(cut.ranks, full.ranks)
    np.testing.assert_array_equal(cut.values, -np.sort(-values)[:, :100])
    for figure in (Trials.auc, Trials.eer):
        assert figure(identification_trials([cut], "all")) == pytest.approx(
            figure(identification_trials([full], "all")), abs=3e-3
        )
    assert open_set([cut], "all").rate_at(0.1) == open_set([full], "all").rate_at(0.1)


@pytest.mark.parametrize(
    ("people", "centre", "spread"), [(20, 1.0, 1.5), (158, -1.6, 1.2), (40, 4.0, 1.5), (65, 0.0, 0.0)]
)
def test_intervals_cover_when_some_people_are_easier_than_others(people, centre, spread):
    generator = np.random.default_rng(0)
    truth = expit(centre + spread * generator.normal(size=10**6)).mean()
    samples = generator.binomial(9, expit(centre + spread * generator.normal(size=(600, people))))
    intervals = np.array([rate_of_counts(hits, np.full(people, 9.0)) for hits in samples])
    assert 0.93 <= np.mean((intervals[:, 1] <= truth) & (truth <= intervals[:, 2])) <= 0.985
    by_picture = 1.96 * np.sqrt(intervals[:, 0] * (1 - intervals[:, 0]) / (9 * people))
    assert spread == 0 or np.mean(abs(intervals[:, 0] - truth) <= by_picture) < 0.9


def test_eer_and_auc_intervals_cover():
    separation = 1.5 / np.sqrt(1 + 1.25)
    eer, covered = norm.sf(1.5 / (1 + np.sqrt(1.25))), []
    for seed in range(200):
        trials = identification_trials([scored(*random_scores(seed, people=30, spread=0.5))], "all")
        covered.append(
            [r.low <= truth <= r.high for r, truth in ((trials.eer(), eer), (trials.auc(), norm.cdf(separation)))]
        )
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.04)


@pytest.mark.parametrize(("people", "each"), [(10, 4), (20, 9), (158, 9)])
def test_an_interval_moves_smoothly_up_to_a_perfect_score_and_down_to_none(people, each):
    trials = np.arange(people * each)
    rates = [rate(trials >= errors, trials % people) for errors in (2, 1, 0)]
    steps = np.diff([own.low for own in rates])
    assert 0 < steps[0] / 2 < steps[1] < 2 * steps[0]
    assert rates[2].low < rates[2].value == rates[2].high == 1
    assert rate(trials < 0, trials % people).high == pytest.approx(1 - rates[2].low)


def test_a_perfect_roc_has_no_wider_an_interval_than_a_nearly_perfect_one():
    values, truth = random_scores(0, people=20, each=9)
    values[np.arange(180), truth] += 10
    perfect = identification_trials([scored(values, truth)], "all")
    values[0, 0] = 2
    nearly = identification_trials([scored(values, truth)], "all")
    assert nearly.auc().value < perfect.auc().value == 1
    assert perfect.auc().low == pytest.approx(nearly.auc().low, abs=0.002)
    assert 0 < perfect.eer().high < nearly.eer().high


@pytest.mark.parametrize("change", [lambda v: v + 1e9, lambda v: np.exp(60 * v), lambda v: v * 1e-60])
def test_scores_are_ranked_and_kept_at_the_precision_given(change):
    values, truth = random_scores(0)
    plain, changed = (IdentificationResults([scored(v, truth)]) for v in (values, change(values.astype(float))))
    assert changed.summary() == plain.summary()
    assert changed.trials().auc().value == pytest.approx(plain.trials().auc().value)


def counted(successes):
    return Tally(np.arange(len(successes)), np.asarray(successes, float), np.full(len(successes), 9.0), "")


def test_the_paired_test_matches_scipys_exact_one():
    first, second = [9, 7, 8, 5, 6, 9, 4, 7, 8, 6], [7, 7, 6, 6, 3, 8, 4, 5, 8, 7]
    exact = permutation_test((first, second), lambda a, b: np.sum(a - b), permutation_type="samples")
    found = difference(counted(first), counted(second))
    assert found.low < found.value == pytest.approx(8 / 90)
    for named in (True, False):
        assert p_values([counted(first), counted(second)], 0, named) == pytest.approx([1, exact.pvalue], abs=0.01)


@given(seeds, st.booleans())
def test_corrected_p_values_match_a_loop_over_every_swap(seed, named):
    successes = np.random.default_rng(seed).binomial(9, [[0.8], [0.7], [0.6], [0.3]], size=(4, 8))
    gaps, swaps = abs(successes.sum(axis=1) - successes[0].sum()), np.array(list(product((1, -1), repeat=8)))

    def uncorrected(gap):
        near = np.flatnonzero(gaps <= gap)
        pairs = list(product([0] if named else near, near))
        return np.mean([max(abs(swap @ (successes[a] - successes[b])) for a, b in pairs) >= gap for swap in swaps])

    expected = [max(uncorrected(wider) for wider in gaps if wider >= gap) for gap in gaps]
    assert p_values(list(map(counted, successes)), 0, named) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(("people", "runs"), [(10, 60), (20, 1000)])
def test_no_number_of_runs_hides_a_lead_of_sixty_points(people, runs):
    generator = np.random.default_rng(0)
    tallies = [counted(generator.binomial(9, share, people)) for share in [*[0.8] * runs, 0.2]]
    assert standings(tallies)[-1] == ""
    assert p_values(tallies, 0, named=True)[-1] < 0.05


def test_equal_methods_are_seldom_told_apart_and_a_worse_one_is():
    generator, told_apart = np.random.default_rng(0), []
    for _ in range(100):
        ease = generator.uniform(0.2, 0.9, 40)
        told_apart.append("" in standings([counted(generator.binomial(9, ease)) for _ in range(6)]))
    assert np.mean(told_apart) <= 0.08
    good = generator.binomial(8, ease)
    assert standings([counted(good), counted(good + np.eye(40)[0]), counted(good // 2)]) == ["tied", "best", ""]


def test_a_mean_of_sets_is_plain_not_pooled():
    small, large = (
        Tally.of(np.ones(2), np.arange(2), []),
        Tally.of(np.zeros(8), np.arange(8), []),
    )
    assert mean_tally([small, large]).rate().value == 0.5


@given(seeds)
def test_verification_thresholds_come_from_the_other_folds(seed):
    generator = np.random.default_rng(seed)
    same, folds = np.arange(60) % 2 == 0, np.arange(60) // 20 + 1
    values = (same + generator.normal(size=60)).round(1)

    def literal(chosen):
        levels = np.unique(values[chosen])
        return max((levels[1:] + levels[:-1]) / 2, key=lambda t: np.mean((values[chosen] > t) == same[chosen]))

    assert best_threshold(values, same) == literal(folds > 0)
    labels = np.zeros((60, 2), str)
    expected = [(values[i] > literal(folds != folds[i])) == same[i] for i in range(60)]
    assert decide(PairScores(values, same, folds, labels, labels, labels)).correct.tolist() == expected
    expected = (values[20:] > literal(folds == 1)) == same[20:]
    np.testing.assert_array_equal(decide(PairScores(values, same, folds - 1, labels, labels, labels)).correct, expected)


@given(seeds, st.sampled_from([0.01, 0.1, 0.5]))
def test_real_strangers_meet_the_whole_gallery(seed, level):
    values, truth = random_scores(seed)
    values, strangers = values[:, :8], truth >= 8
    alarms = values[strangers].max(axis=1)
    threshold = min(each for each in alarms if np.mean(alarms > each) <= level)
    known = zip(values[~strangers], truth[~strangers], strict=True)
    hits = [row.argmax() == person and row[person] > threshold for row, person in known]
    assert open_set([scored(values, truth)], "all").rate_at(level).value == pytest.approx(np.mean(hits))


def test_a_probe_whose_person_could_not_be_enrolled_is_a_miss_and_no_stranger():
    results = IdentificationResults([scored(np.eye(3)[[0, 1, 2, 0]], np.array([0, 1, 2, 3]), lost=[3])])
    (row,) = results.summary()
    assert (row["n_probes"], row["rank1"], row["rank15"], row["n_no_face"]) == (4, 75, 75, 0)
    assert results.trials().genuine.tolist() == [1, 1, 1, -np.inf]


@given(seeds)
def test_a_breakdown_by_size_matches_the_loop(seed):
    values, truth = random_scores(seed)
    groups = IdentificationResults([scored(values, truth, missed=[0])]).breakdown("size", "all", 1)
    right = values.argmax(axis=1) == truth
    assert list(groups)[:3] == ["0 to 11 px", "12 to 15 px", "16 to 23 px"]
    assert [groups[name][1].value for name in ("0 to 11 px", "16 to 23 px", "no face")] == pytest.approx(
        [right[1:4].mean(), right[8:16].mean(), 0]
    )
    assert sum(count for count, _ in groups.values()) == len(truth)
