"""MATLAB functions, run by GNU Octave. Each Python process starts one Octave, at its first call, and keeps it."""

import contextlib
import functools
import importlib.util
import numbers
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from cipherassay.errors import BadInput, Unavailable
from cipherassay.schemes.loaders.python import note_sources

PLOTS = ("figure", "imshow", "imagesc", "subplot", "plot", "title", "xlabel", "ylabel", "axis", "hold", "drawnow")
"""The functions that are replaced by ones that do nothing."""
_SET_UP = """
crash_dumps_octave_core(false); confirm_recursive_rmdir(false); warning('off', 'Octave:shadowed-function');
cellfun(@(each) pkg('load', each.name), pkg('list'));
"""
# oct2py cannot carry text that is not ASCII, be it only in the path of a function that fails. So errors come in hex.
_CALL = """function varargout = cipherassay_call(name, varargin)
  try
    [varargout{1:nargout}] = feval(name, varargin{:});
  catch failure
    where = sprintf(' (%s, line %d)', failure.stack(1).name, failure.stack(1).line);
    error('hex:%s', sprintf('%02x', double([strtok(failure.message, "\\n") where])));
  end
end
"""
# Runs the methods of a `Translation`, each on the last one's result, and with no other variable left from it.
_RUN = """function result = cipherassay_run(key, nonce, result, varargin)
  side = {};
  for method = varargin
    picture = uint8(result);
    clear -regexp ^out
    eval(method{1});
  end
end
"""
_LACKING = (
    ". If that is a toolbox function, install the Octave package that has it, such as octave-image or "
    "octave-communications, or put a function of that name beside yours"
)

_stand_ins: list[Callable[..., Any]] = []


class OctaveError(RuntimeError):
    """A MATLAB function stopped with an error."""


class Octave:
    """The MATLAB functions in a folder, as methods. A file, such as `__file__`, stands for the folder that holds it.

    After `matlab = Octave(__file__)`, the call `matlab.scramble(image, 0.3, nout=2)` returns the first two outputs of
    scramble.m. Arrays keep their type, numbers become doubles, bytes a row of uint8, and a dict a struct.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        path = Path(folder).resolve()
        if not path.exists():
            raise BadInput(f"{path}: no such folder of MATLAB functions")
        self._folder = path if path.is_dir() else path.parent
        note_sources([*self._folder.glob("*.m"), *self._folder.glob("private/*.m")])

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return functools.partial(self._call, name)

    def _call(self, name: str, *arguments: Any, nout: int = 1) -> Any:
        if _stand_ins:
            return _stand_ins[-1](self._folder, name, arguments, nout)
        session = _session()
        from oct2py import Oct2PyError

        try:
            _enter(self._folder)
            returned = session.feval("cipherassay_call", name, *map(_converted, arguments), nout=nout, verbose=False)
        except Oct2PyError as error:
            raise OctaveError(_one_line(str(error))) from None
        return tuple(returned) if nout > 1 else returned


@contextlib.contextmanager
def diverted(stand_in: Callable[[Path, str, tuple[Any, ...], int], Any]) -> Iterator[None]:
    """Give each call's folder, name, arguments and number of outputs to `stand_in`, in place of Octave."""
    _stand_ins.append(stand_in)
    try:
        yield
    finally:
        _stand_ins.pop()


def is_running() -> bool:
    """Say whether this process has started Octave."""
    return bool(_session.cache_info().currsize)


def version() -> str:
    """Start Octave, and name it with its packages."""
    packages = _session().eval("strjoin(cellfun(@(each) each.name, pkg('list'), 'UniformOutput', false), ', ');")
    return f"GNU Octave {_session().feval('version')}" + (f", with the packages {packages}" if len(packages) else "")


@functools.cache
def _session() -> Any:
    if not importlib.util.find_spec("oct2py"):
        raise Unavailable("MATLAB functions need the `octave` extra, and GNU Octave from Debian or conda-forge")
    if not shutil.which(os.environ.setdefault("OCTAVE_EXECUTABLE", "octave-cli")):
        raise Unavailable("MATLAB functions need GNU Octave: install `octave` from Debian or conda-forge")
    from oct2py import octave

    octave.settings.convert_to_float = False
    scratch = Path(octave.settings.temp_dir)
    (own := scratch / "functions").mkdir()
    (own / "cipherassay_call.m").write_text(_CALL)
    (own / "cipherassay_run.m").write_text(_RUN)
    for name in PLOTS:
        (own / f"{name}.m").write_text(f"function handle = {name}(varargin)\n  handle = 0;\nend\n")
    # A worker is killed when the run ends, so it is Octave that must remove the scratch folders.
    removal = f"cellfun(@(folder) rmdir(folder, 's'), {{'{scratch}', '{octave._engine.tmp_dir}'}})"
    octave.eval(f"{_SET_UP} addpath('{own}'); cleanup = onCleanup(@() {removal});", verbose=False)
    return octave


@functools.lru_cache(1)
def _enter(folder: Path) -> None:
    """Make a folder the current one, so that its functions come before any of the same name."""
    _session().eval(f"cd(char({list(os.fsencode(folder))}));")


def _converted(value: Any) -> Any:
    """Turn a value into what MATLAB code expects. An integer would otherwise make all its arithmetic saturate."""
    if isinstance(value, Mapping):
        return {name: _converted(item) for name, item in value.items()}
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    if isinstance(value, list) and all(isinstance(item, numbers.Real) for item in value):
        return np.array(list(map(_converted, value)), float)
    if type(value) is int and abs(value) > 1 << 53:
        raise OctaveError(f"an integer of {value.bit_length()} bits does not fit a double; pass it as bytes")
    return float(value) if type(value) is int else value


def _one_line(report: str) -> str:
    """Take the cause out of oct2py's report."""
    coded = re.search("hex:([0-9a-f]+)", report)
    cause = bytes.fromhex(coded[1]).decode(errors="replace") if coded else " ".join(report.split())
    lacking = re.search("' undefined|function '.*' not found", cause)
    return re.sub(r" \(cipherassay_call.*| near line \d+, column \d+", "", cause) + (_LACKING if lacking else "")
