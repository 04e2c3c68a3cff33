"""The number of cores changes no result and no file."""

import functools
import os
import time
from dataclasses import dataclass

import pytest

import cipherassay
from cipherassay.checks.probes import cubes
from cipherassay.checks.probes.oracle import Query, oracles
from cipherassay.engine import workers
from cipherassay.engine.check import Step
from cipherassay.engine.runner import Runner
from cipherassay.report import export
from cipherassay.schemes.spec import Spec


def test_workers_draw_the_same_files_in_the_users_style(tmp_path):
    from cipherassay.report import style

    def figure(name):
        figure, axes = style.grid(height=1)
        axes[0, 0].plot([1, ord(name)], color=style.colour(name))
        return figure

    items = [export.Item(name, name, name, functools.partial(figure, name)) for name in "ab"]
    (look := tmp_path / "look").write_text(
        'savefig.dpi: 40\nsavefig.facecolor: red\naxes.prop_cycle: cycler(color="gb")\n'
    )
    drawn = []
    for cores in (1, 3):
        export.save(tmp_path / str(cores), {"Figures": items}, export.Look(look, "ab"), workers.Workers(cores, 60))
        drawn.append({file.name: file.read_bytes() for file in (tmp_path / str(cores) / "figures").iterdir()})
    assert len(drawn[0]) == 4
    assert drawn[0] == drawn[1]


@dataclass(frozen=True)
class InPieces(cipherassay.Check):
    """Its one step has four pieces, each of which gives its number and its process."""

    crashes: bool = False
    name = "pieces"

    def run(self, function, trials):
        def piece(number, home, _):
            if self.crashes and os.getpid() != home:
                os._exit(1)
            return number, os.getpid()

        pieces = [functools.partial(piece, number, os.getpid()) for number in range(4)]
        yield cipherassay.Result(self.name, detail=workers.spread(pieces, function))


@pytest.mark.parametrize(("cores", "crashes", "processes"), [(1, False, 1), (2, False, 2), (2, True, 1)])
def test_free_cores_take_pieces_of_a_step_and_one_that_fails_there_is_run_at_home(cores, crashes, processes):
    workers.send_by_value(InPieces)
    with Runner(cores=cores) as runner:
        (result,) = runner.run([InPieces(crashes)], runner.examine([Spec("aes-ctr")]))
    assert [number for number, _ in result.detail] == [0, 1, 2, 3]
    assert len({process for _, process in result.detail}) == processes


class Settled(cipherassay.Check):
    """Its second step decides it. That step is slow, so that other cores finish the later ones first."""

    name = "settled"

    def steps(self, subject, plan):
        def work(number, _):
            time.sleep(0.3 * (number == 1))
            return number

        return [Step(functools.partial(work, number), settles=lambda outcome: outcome > 0) for number in range(5)]

    def results(self, subject, outcomes):
        return [cipherassay.Result(self.name, detail=outcomes)]


@pytest.mark.parametrize("cores", [1, 3])
def test_the_first_step_that_settles_a_check_is_its_last(cores):
    workers.send_by_value(Settled)
    with Runner(cores=cores) as runner:
        (result,) = runner.run([Settled()], runner.examine([Spec("aes-ctr")]))
    assert result.detail == [0, 1]


def test_a_cube_in_pieces_has_the_sum_and_the_queries_of_the_whole(monkeypatch):
    (oracle,) = oracles(Spec("hmac-sha256").open())
    cube = cubes.Cube((Query(b"", b"message"),), 32, varied=(0, 3, 9, 10, 20, 55))
    whole = cube.sum(oracle, bytes(32))
    monkeypatch.setattr(cubes, "_SPREAD_DIMENSION", 4)
    assert cube.sum(oracle, bytes(32)).tobytes() == whole.tobytes()
    assert oracle.function.calls.total() == 2 * 64
