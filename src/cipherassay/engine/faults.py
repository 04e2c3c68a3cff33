"""What a report says when a scheme crashes, hangs, overruns or raises in the middle of a check."""

import re

from cipherassay.engine.result import INCOMPLETE, Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject, Subject
from cipherassay.schemes.loaders.calls import FORWARD
from cipherassay.schemes.loaders.guard import SchemeFault, SchemeRefused, SchemeStalled
from cipherassay.support.text import counted

_BATCH = re.compile(r",? in a call for [\d,]+ bytes?")  # the one call says more than the size of its batch
_TIMED_BYTES = 4096  # the cost of a longer call is extrapolated, and so less sure


def merely_slow(subject: Subject, fault: SchemeFault) -> bool:
    """Say whether a timeout may be due to slowness. It is a hang if such a call is usually far quicker."""
    if not isinstance(fault, SchemeStalled):
        return False
    margin = 100 if fault.size <= _TIMED_BYTES else 1000
    return not isinstance(subject, SchemeSubject) or fault.seconds < margin * subject.cost.seconds(fault.size)


def result(check: str, subject: SchemeSubject, fault: SchemeFault, *, attributed: bool = True) -> Result:
    """Return the check's row: a `fault` with its input, or why the check is left out.

    Unless the failure can be `attributed` to this subject, it is no finding. One without a known input is raised.
    """
    happened, call = subject.without_path(str(fault)), fault.call
    if not (fault.repeats and attributed):
        again = "" if fault.repeats else ", though not when the same calls were made again"
        return Result(check, left_out=happened + again, verdict=INCOMPLETE)
    if isinstance(fault, SchemeStalled) and (not call or call.method.endswith("_many")):  # a batch may be slow
        return Result(check, left_out=happened.partition(";")[0], verdict=INCOMPLETE)
    if not call:
        raise fault
    if isinstance(fault, SchemeRefused) and call.method in FORWARD:
        unknown = [size for size in call.sizes if size > subject.longest_tried]
        if sizes := unknown or [size for size in call.sizes[:1] if size not in subject.lengths]:
            return Result(check, left_out=f"it takes no input of {counted(sizes[0], 'byte')}")
    evidence = f"Given {call}, {_BATCH.sub('', happened).removesuffix('.')}."
    witness = call.as_json() | ({"seconds": fault.seconds} if isinstance(fault, SchemeStalled) else {})
    finding = Finding(check, Severity.FAULT, evidence, 0.0, witness)
    return Result(check, left_out="a fault ended it", queries=1).with_findings([finding])
