"""What each job would ask of a cluster, read from a dry run. tests/slurm/check.py asks a real Slurm."""

import re
import subprocess
import sys

import pytest

from cipherassay.support.locations import root

CAMPAIGN = "batteries={run: [crush], campaign: {crush: {essence: {tests: [1]}, dkema: {tests: [1]}}}}"


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    """The full profile's output, and the resources of each rule in it."""
    command = [sys.executable, "-m", "snakemake", "--snakefile", root() / "Snakefile", "--dry-run", "--cores", "4"]
    command += ["--config", "profile=full", "backend=cuda", "recorded=False", CAMPAIGN]
    done = subprocess.run(command, cwd=tmp_path_factory.mktemp("dry"), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    jobs = re.findall(r"^rule (\w+):\n(?: .*\n)*? +resources: (.*)", done.stdout, re.MULTILINE)
    return done.stdout, {rule: dict(re.findall(r"(\w+)=([^,]*)", given)) for rule, given in jobs if rule != "all"}


def test_every_rule_states_its_memory_and_run_time(planned):
    _, rules = planned
    assert {"battery_test", "bench_cuda", "essence_camera", "typeset_paper"} <= rules.keys()
    assert not [rule for rule, given in rules.items() if not {"mem_mb", "runtime"} <= given.keys()]


def test_only_rules_that_run_kernels_ask_for_a_gpu(planned):
    _, rules = planned
    assert {rule for rule, given in rules.items() if given.get("gpu") == "1"} == {
        *("compile_cuda", "bench_cuda", "keccak_cuda", "dkema_barrier", "essence_distinguisher", "essence_many_keys"),
    }


def test_a_dry_run_estimates_what_is_left(planned):
    output, _ = planned
    hours = re.findall(r" (\d+) of +\d+ jobs to do +([\d.]+) CPU hours", output)
    assert sorted(int(left) for left, _ in hours) == [1, 1, 96, 96]
    [total] = re.findall(r"Estimate: ([\d.]+) CPU hours", output)
    assert 0 < float(total) == pytest.approx(sum(float(each) for _, each in hours), abs=0.07)
