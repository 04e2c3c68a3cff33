"""Measures encrypted images from their files or arrays, without the cipher."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from cipherassay.api import given
from cipherassay.checks.metrics.files import FilesSubject, FileStatistics
from cipherassay.engine.options import Seed, validated
from cipherassay.engine.runner import Runner
from cipherassay.engine.subjects import Subject
from cipherassay.inputs import encrypted
from cipherassay.report.layouts.measurement import MeasurementLayout
from cipherassay.report.report import Report
from cipherassay.schemes.spec import Spec, checked_name
from cipherassay.support.text import counted


@validated
def measure(
    plain: Any,
    cipher: Any,
    *,
    changed: Any = None,
    other_key: Any = None,
    decrypted: Any = None,
    name: str = "Proposed",
    quoted: str | os.PathLike[str] | None = None,
    style: str | os.PathLike[str] | None = None,
    out: str | os.PathLike[str] | None = None,
    ssim: str = "uniform",
    seed: Seed = 0,
) -> Report:
    """Measure ciphertexts that were made elsewhere, beside AES on the same plain images, and return a `Report`.

    Each image is a file or an array. Folders and dicts of them are matched by name, and lists by position. `changed` is
    the ciphertext after one pixel of the plain image changed, `other_key` that under a slightly different key, and
    `decrypted` any decryption. Files are written only if `out` is given.
    """
    optional = {"changed": changed, "other_key": other_key, "decrypted": decrypted}
    sources = {"plain": plain, "cipher": cipher} | {role: each for role, each in optional.items() if each is not None}
    layout = MeasurementLayout(given.window(ssim), given.style(style), given.quoted(quoted))
    if out is not None:
        layout.claim(
            Path(out), [Path(each) for each in (*sources.values(), quoted) if isinstance(each, str | os.PathLike)]
        )
    with Runner(seed=seed) as runner:
        found = encrypted.read(sources, runner.notes)
        own = FilesSubject(name=checked_name(name), about=f"files, {counted(len(found), 'image')}", encrypted=found)
        subjects: list[Subject] = given.distinct([own, *runner.examine([Spec("aes-ctr")], baseline=True)])
        results = runner.run([FileStatistics(found, ssim)], subjects)
    images = {label: each.plain for label, each in found.items()}
    report = Report(replace(layout, images=images, workers=runner.workers), subjects, results, seed, runner.notes)
    if out is not None:
        report.write(out)
    return report
