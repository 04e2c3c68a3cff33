import json
from pathlib import Path

import pytest

from cipherassay.assay.audit import replay
from cipherassay.assay.audit.runner import CHECKS
from cipherassay.schemes.spec import Spec

DESIGNS = Path(__file__).with_name("designs.py")


@pytest.fixture
def attack():
    """Runs the named checks on a class of designs.py. Each finding must also hold again, from its JSON."""

    def run(design, *names, effort=1):
        function = Spec(f"{DESIGNS}:{design}").open()
        chosen = [check for check in CHECKS if check.name in names and check.applies(function)]
        results = {result.check: result for check in chosen for result in check.run(function, 0, effort)}
        for finding in (finding for result in results.values() for finding in result.findings):
            again = replay.tested(finding.probe, *replay.parsed(json.loads(json.dumps(finding.witness))), 1, function)
            assert (again.holds, again.severity) == (True, finding.severity)
        return results

    return run
