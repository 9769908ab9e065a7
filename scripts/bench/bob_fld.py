"""The same run through bob.bio.base's pipeline: `bob_fld.py PICTURES.csv OUT.csv`."""

from functools import partial

from bob.bio.base.algorithm import Distance
from bob.bio.base.pipelines import PipelineSimple
from bob.pipelines import DelayedSample, SampleSet, wrap
from plain_fld import Fisherfaces, listed, read, write_rank1
from sklearn.pipeline import make_pipeline


def sample(path, person):
    return DelayedSample(partial(read, path), key=path, subject_id=person, template_id=path)


def sample_sets(role, **more):
    return [
        SampleSet([sample(*row)], key=row[0], subject_id=row[1], template_id=row[0], **more) for row in listed(role)
    ]


transformer = make_pipeline(wrap(["sample"], Fisherfaces(), fit_extra_arguments=[("people", "subject_id")]))
gallery = sample_sets("gallery")
probes = sample_sets("probe", references=[each.template_id for each in gallery])
scores = PipelineSimple(transformer, Distance("cosine"))(
    [sample(*row) for row in listed("source")], gallery, probes, score_all_vs_all=True
)
write_rank1([max(probe, key=lambda score: score.data).subject_id == probe.subject_id for probe in scores])
