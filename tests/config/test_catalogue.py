import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import write
from omegaconf import OmegaConf

import fr_bench
from fr_bench.config import FOLDERS
from fr_bench.config.catalogue import Catalogue
from fr_bench.config.overrides import arguments_for, parsed_override, to_override


@pytest.mark.parametrize(
    "arguments",
    [
        ["seed=3", "method=jslc", "preprocess.probe_size=12", "target=lfw"],
        ["method=nca", "method.estimator.tol=0.1", "method.grid={components:[5,9]}", "~method.metric"],
        ["source=[muct,orl]", "source.parts.orl.root=a,b", "method.k=${draws}", "draws=2"],
    ],
)
def test_settings_apply_as_hydra_applies_them(arguments):
    arguments = [*arguments, "preprocess.photometric=unit"]
    composed, ours = Catalogue().compose(list(map(to_override, arguments))), fr_bench.experiments(*arguments)[0].config
    for group in FOLDERS:
        del ours[group]["name"]
    expected = OmegaConf.masked_copy(composed, list(composed.keys() - {"hydra"}))
    assert ours == OmegaConf.to_container(expected, resolve=True)


def test_a_users_config_may_reach_into_another_group_in_every_job_of_a_sweep():
    write("my/method/paired.yaml", "# @package _global_\nmethod: {_target_: fr_bench.methods.fld.FLD}\nseed: 7\n")
    jobs = fr_bench.experiments("method=pca,paired", "target=demo,orl", config_dir="my")
    assert [job.options.seed for job in jobs] == [0, 0, 7, 7]


@pytest.mark.parametrize("value", ["null", "1e3", "a,b", "é (x)", "it's", 1e-5, None, True, [1, "a b"], {"a": [0.5]}])
def test_a_value_survives_being_spelt_on_a_command_line(value):
    (argument,) = arguments_for({"method.word": value})
    assert parsed_override(to_override(argument)) == ("method.word", value)


HOST = """
import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig

import fr_bench

ConfigStore.instance().store(name="config", node={"theirs": 1})
ConfigStore.instance().store(group="method", name="pca", node={"theirs": 2})


@hydra.main(config_path=None, config_name="config", version_base="1.2")
def main(config):
    before = set(ConfigStore.instance().repo)
    assert fr_bench.run(method="pca").n_probes[0] == 180
    assert hydra.compose("config", ["+method=pca"]) == {"theirs": 1, "method": {"theirs": 2}}
    assert (set(ConfigStore.instance().repo), str(hydra.version.getbase())) == (before, "1.2")
    assert HydraConfig.get().job.name == "host"
    print("done")


main()
"""


def test_inside_another_hydra_program_neither_sees_the_others_configs():
    write("host.py", HOST)
    done = subprocess.run([sys.executable, "host.py"], capture_output=True, text=True)
    assert done.stdout == "done\n", done.stderr


PAIRED = "# @package _global_\n# réglé\nmethod: {_target_: fr_bench.methods.fld.FLD}\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_config_that_hydra_would_misread_is_refused_by_name(cli, encoding):
    write("my/method/paired.yaml", "")
    Path("my/method/paired.yaml").write_text(PAIRED, encoding=encoding)
    assert re.search(r"paired\.yaml.*UTF-8", cli("--config-dir", "my", "method=paired").refusal)


def test_a_byte_order_mark_alone_does_no_harm():
    write("my/method/marked.yaml", "\ufeff_target_: fr_bench.methods.fld.FLD\r\n")
    (job,) = fr_bench.experiments("method=marked", config_dir="my")
    assert type(job.pipeline.method).__name__ == "FLD"
