"""The one runner: it plans within the time allowed, spreads steps over workers, keeps the journal, shows progress."""

import contextlib
import functools
import hashlib
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

from cipherassay.engine import faults, plan, subjects, workers
from cipherassay.engine.check import Allowance, Step, Suite
from cipherassay.engine.cost import CostClass
from cipherassay.engine.journal import Journal
from cipherassay.engine.plan import Task
from cipherassay.engine.result import INCOMPLETE, Result, judged
from cipherassay.engine.subjects import Opener, SchemeSubject, Subject
from cipherassay.engine.workers import Job, Workers
from cipherassay.errors import Error
from cipherassay.schemes.loaders.guard import SchemeFault, SchemeStalled
from cipherassay.schemes.spec import Spec
from cipherassay.support import terminal
from cipherassay.support.cores import threads

T = TypeVar("T")
S = TypeVar("S", bound=Subject)

PATIENCE = 120.0
"""The seconds that one call of a scheme may take, unless the user says otherwise."""

# The longest tasks start first. But if a plan takes more than `_PRESSED` of the time allowed, tasks that need less than
# `_CHEAP` of their share come before all others.
_PRESSED, _CHEAP = 0.15, 0.1
_OVERRUN, _GRACE_SECONDS = 1.25, 15


class _OutOfTime(Exception):
    pass


class Runner:
    """Use it in a `with` block, so that its workers end with the run.

    with Runner(seed=0) as runner:
        results = runner.run(suite, runner.examine([Spec("aes-ctr")]))
    """

    def __init__(
        self,
        *,
        seed: int = 0,
        cores: int | None = None,
        timeout: float = PATIENCE,
        minutes: float = math.inf,
        cost: CostClass | None = None,
        resume: bool = False,
        fresh: bool = False,
        faults: bool = False,
    ) -> None:
        """`cost` replaces the timing of schemes. With `resume` a journal is kept, and `fresh` empties it first.

        With `faults`, a scheme that crashes, hangs or raises ends only the check in which it did, and not the run.
        """
        self._faults = faults
        self.seed, self._minutes, self.cost, self._resume, self._fresh = seed, minutes, cost, resume, fresh
        self.workers = Workers(cores or threads(), timeout)
        self._started = time.monotonic()
        self.notes: list[str] = []
        """What was cut, left out or reused, in whole sentences."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workers.__exit__()

    @property
    def cores(self) -> int:
        return self.workers.cores

    def start(self, *modules: str) -> None:
        """Start the workers ahead of their jobs, which will need these modules."""
        self.workers.start(*modules)

    def examine(self, specs: Sequence[Spec], *, baseline: bool = False, thorough: bool = False) -> list[SchemeSubject]:
        """Describe each scheme. A user's is opened in a worker, held to its contract and timed."""
        for source in (spec.source for spec in specs if not isinstance(spec.source, str)):
            workers.send_by_value(source if isinstance(source, type) else type(source))
        cost = None if baseline else self.cost
        questions = [
            (Opener(spec), functools.partial(subjects.examine, spec, cost, thorough, self._faults)) for spec in specs
        ]
        answers = iter(
            self.ask((each for each in questions if not each[0].spec.builtin), self._faults and not baseline)
        )
        found = [examine(opener()) if opener.spec.builtin else next(answers) for opener, examine in questions]
        found = [
            self._despite(each, spec) if isinstance(each, SchemeFault) else each
            for spec, each in zip(specs, found, strict=True)
        ]
        return [replace(each, spec=spec, baseline=baseline) for spec, each in zip(specs, found, strict=True)]

    def _despite(self, fault: SchemeFault, spec: Spec) -> SchemeSubject:
        """Examine a scheme that failed on some input on others, so that the checks can run. Or else raise."""
        for sizes in subjects.LAST_RESORTS if fault.call else ():
            with contextlib.suppress(SchemeFault):
                (found,) = self.ask(
                    [(Opener(spec), functools.partial(subjects.examine_briefly, spec, self.cost, sizes))]
                )
                if faults.merely_slow(found, fault):
                    break
                return replace(found, fault=fault)
        raise fault

    def ask(self, questions: Iterable[tuple[Callable[[], Any], Callable[[Any], T]]], faults: bool = False) -> list[T]:
        """Put a quick question to each of some subjects, given by their openers, before a suite is planned.

        With `faults`, the answer of a scheme that crashes, hangs or raises is its `SchemeFault`.
        """

        def wanted(_: int, fault: SchemeFault) -> bool:
            return faults and not (isinstance(fault, SchemeStalled) and fault.at_start)

        jobs = [Job(*map(workers.packed, question)) for question in questions]
        with terminal.progress("Loading") as show:
            answers = dict(self.workers.run(enumerate(jobs), lambda _: show(0), wanted=wanted))
        return [answers[number] for number in range(len(jobs))]

    def run(self, suite: Suite, everyone: list[S], title: str = "Measuring") -> list[Result]:
        """Run every check that applies on every subject. The results come subject by subject, in the suite's order.

        A resumed run puts the classes of cost that it started with back into `everyone`.
        """
        journal = self._journal(suite, everyone)
        everyone[:] = [self._as_first_timed(subject, journal) for subject in everyone]
        tasks = plan.tasks(suite, everyone, self._minutes)
        for note in plan.notes(tasks, self._minutes):
            self.notes.append(note)
            terminal.say(note)
        try:
            outcomes = self._measure(tasks, journal, title)
            results = [(task, list(_results(task, outcomes.get(index)))) for index, task in enumerate(tasks)]
        except Error:  # the user will change something, and we cannot know what
            journal.discard()
            raise
        journal.discard()
        self.notes += _left_out(results)
        rows: dict[str, list[Result]] = {subject.name: [] for subject in everyone}
        for row in (row for _, found in results for row in found):
            rows.setdefault(row.scheme, []).append(row)
        return [row for own in rows.values() for row in judged(own)]

    def _journal(self, suite: Suite, everyone: Sequence[Subject]) -> Journal:
        identities = [subject.identity for subject in everyone]
        if not (self._resume and all(identities)):
            return Journal()
        request = identities, [check.name for check in suite], self.seed, self._minutes, self.cost
        try:
            return Journal.of_run(request, fresh=self._fresh)
        except (Error, OSError) as error:
            terminal.say(f"this run cannot be resumed if it is interrupted: {error}")
            return Journal()

    @staticmethod
    def _as_first_timed(subject: S, journal: Journal) -> S:
        if not isinstance(subject, SchemeSubject):
            return subject
        if (key := f"cost of {subject.identity}") in journal:
            return replace(subject, cost=journal.recall(key))
        journal.keep(key, subject.cost)
        return subject

    def _measure(self, tasks: Sequence[Task], journal: Journal, title: str) -> dict[int, list[Any]]:
        """Return the outcomes of each task that ran to its end, by its index."""
        running = [index for index, task in enumerate(tasks) if task.units]
        pressed = sum(task.estimate for task in tasks) > _PRESSED * 60 * self._minutes * plan.CORES
        running.sort(key=lambda i: (pressed and tasks[i].estimate > _CHEAP * tasks[i].seconds, -tasks[i].estimate))
        deadline = self._started + _OVERRUN * 60 * self._minutes * max(1, plan.CORES / self.cores) + _GRACE_SECONDS
        if any(task.demand.fixed and task.estimate > task.seconds for task in tasks):  # what the user fixed is not cut
            deadline = math.inf

        schemes = (task.subject for task in tasks if isinstance(task.subject, SchemeSubject))
        hung: set[Subject] = {subject for subject in schemes if isinstance(subject.fault, SchemeStalled)}

        def hurried(label: tuple[int, int, Step, str]) -> bool:
            """Say whether the scheme is known to hang, so that this check need not prove it again."""
            return tasks[label[0]].subject in hung and not tasks[label[0]].check.expects_faults

        def wanted(label: tuple[int, int, Step, str], fault: SchemeFault) -> bool:
            subject, check, *_ = tasks[label[0]]
            slow = subject not in hung and faults.merely_slow(subject, fault)
            return (self._faults and not subject.baseline and not slow) or check.expects_faults

        with terminal.progress(title) as show:
            work = _Work(tasks, self.seed, journal, show, deadline)
            with contextlib.suppress(_OutOfTime):
                for together in (False, True):
                    jobs = work.jobs(index for index in running if tasks[index].check.together is together)
                    finished = self.workers.run(jobs, work.waiting, int(together), wanted, hurried)
                    with contextlib.closing(finished):
                        for label, outcome in finished:
                            if self._faults and isinstance(outcome, SchemeStalled) and outcome.call:
                                hung.add(tasks[label[0]].subject)
                            work.finish(label, outcome)
        return work.whole()


class _Work:
    """The steps of some tasks on their way: which are drawn, and which are finished."""

    def __init__(
        self, tasks: Sequence[Task], seed: int, journal: Journal, show: Callable[[float], object], deadline: float
    ) -> None:
        self._tasks, self._seed, self._journal, self._show, self._deadline = tasks, seed, journal, show, deadline
        self._outcomes: dict[int, dict[int, Any]] = defaultdict(dict)
        self._counts: dict[int, int] = {}
        self._last: dict[int, int] = {}
        """For each task that a fault or a settling outcome has ended, the number of that step."""
        self._done, self._total, self._resumed = 0.0, sum(task.estimate for task in tasks) or 1.0, False

    def jobs(self, indexes: Iterable[int]) -> Iterator[tuple[tuple[int, int, Step, str], Job]]:
        """Yield what the workers must do. A step that is in the journal, or must run here, is finished on the way."""
        for index in indexes:
            subject, check, _, units, seconds, _ = self._tasks[index]
            peers = [task.subject for task in self._tasks if task.check is check and task.units]
            opener, count = subject.opener(), 0
            opened, packed = functools.cache(opener), functools.cache(functools.partial(workers.packed, opener))
            leads = subject is peers[0] or not check.together
            steps = check.steps(subject, Allowance(units, self._seed, seconds, peers)) if leads else ()
            for count, step in enumerate(steps, 1):
                if index in self._last:
                    break
                if step.local:
                    self.finish((index, count, step, ""), step.work(opened()))
                    continue
                job = Job(packed(), workers.packed(step.work))
                named = job if step.identity is None else (job.opener, workers.packed(step.identity))
                key = hashlib.sha256(b"".join(named)).hexdigest() if check.resumes and self._journal.path else ""
                if key and key in self._journal:
                    self._say_resumed()
                    self.finish((index, count, step, ""), self._journal.recall(key))
                else:
                    yield (index, count, step, key), job
            self._counts[index] = count

    def finish(self, label: tuple[int, int, Step, str], outcome: Any) -> None:
        index, number, step, key = label
        self._outcomes[index][number] = outcome
        self._done += step.share * self._tasks[index].estimate
        faulty = isinstance(outcome, SchemeFault)
        ends = not self._tasks[index].check.expects_faults if faulty else step.settles and step.settles(outcome)
        if ends:
            self._last[index] = min(number, self._last.get(index, number))
        if faulty:
            return
        if key:
            self._journal.keep(key, outcome)
        if step.done:
            step.done(outcome)
        self._show(min(1.0, self._done / self._total))

    def waiting(self, running: list[tuple[tuple[int, int, Step, str], float]]) -> None:
        begun = sum(share * step.share * self._tasks[index].estimate for (index, _, step, _), share in running)
        self._show(min(1.0, (self._done + begun) / self._total))
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def whole(self) -> dict[int, list[Any]]:
        """Return the outcomes of each task whose steps have all finished, up to any that ended it."""
        numbers = {index: range(1, count + 1) for index, count in (self._counts | self._last).items()}
        return {
            index: [self._outcomes[index][number] for number in wanted]
            for index, wanted in numbers.items()
            if all(number in self._outcomes[index] for number in wanted)
        }

    def _say_resumed(self) -> None:
        if not self._resumed:
            terminal.say("resuming an interrupted run: the steps that it finished are reused")
        self._resumed = True


def _results(task: Task, outcomes: list[Any] | None) -> Iterator[Result]:
    """Yield the rows of a task, with their scheme and part. One that was left out or stopped gets a row to say so."""
    subject, check = task.subject, task.check
    if any(isinstance(outcome, SchemeFault) for outcome in outcomes or ()):
        rows = check.failed(subject, outcomes or [])
    elif outcomes is not None:
        rows = check.results(subject, outcomes)
    elif task.obstacle:
        rows = [Result(check.name, left_out=task.obstacle)]
    else:
        reason = "the time allowed ran out" if task.units else "it would take too long"
        rows = [Result(check.name, left_out=reason, verdict=INCOMPLETE)]
    for row in rows:
        scheme = row.scheme if check.together and row.scheme else subject.name
        findings = tuple(replace(finding, scheme=scheme) for finding in row.findings)
        yield replace(row, scheme=scheme, part=check.part, units=task.units, findings=findings)


def _left_out(results: Sequence[tuple[Task, list[Result]]]) -> Iterator[str]:
    """Name each check that was left out, but for those that the plan has named. Equal reasons share a sentence."""
    groups: dict[tuple[str, str, str, str], list[Task]] = defaultdict(list)
    for task, rows in results:
        for row in rows:
            if row.left_out and (task.units or task.obstacle):
                whole = row.check == task.check.name or len(rows) == 1
                groups[row.scheme, task.check.part, row.left_out, "" if whole else row.check].append(task)
    for (name, _, reason, single), group in groups.items():
        yield f"{name}: left out {single or plan.named(group, [task for task, _ in results])}, since {reason}."
