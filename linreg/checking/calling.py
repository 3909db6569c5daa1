"""The one seam between the checker and an answer: call this with these arguments."""

import dis
import inspect
import linecache
import re
import traceback
import tracemalloc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, Protocol

import numpy as np

from linreg.checking.arguments import copied, kind, same
from linreg.checking.isolating import isolated
from linreg.checking.limits import MEMORY_MB, SECONDS, Watch, is_learners
from linreg.checking.plain import Plain, plain

LIMITS = ("time-limit", "memory-limit")
Place = tuple[FrameType, int]  # with its line number


@dataclass
class Outcome:
    """What came of one call."""

    value: Plain = "None"
    is_iterator: bool = False
    error: str = ""  # the type of the exception that was raised, or one of LIMITS
    error_text: str = ""
    line: str = ""  # the learner's own line that raised it
    shapes: str = ""  # of the variables named on that line
    callee: str = ""  # the function that the answer had called, if that line lies beyond it
    call_line: str = ""  # the answer's line that called it
    call_kinds: str = ""  # the kind of each of its arguments, with commas between
    is_stub: bool = False  # the function that raised holds no other code
    changed: list[int] = field(default_factory=list)  # positions of arguments that were changed
    peak_bytes: int = 0
    printed: str = ""
    used_reference: bool = False


class Stopped(Exception):
    """A limit or missing software stopped an answer: (an id, a sentence)."""


class Answer(Protocol):
    def call(self, arguments: Sequence[Any], measure: bool = False) -> Outcome: ...

    def names(self) -> dict[str, str]:
        """The global names that the answer reads, each a "function", an "array" or a "number"."""


class LocalAnswer:
    """An answer in this process. All its calls together may take `seconds` of processor time."""

    make_watch = Watch

    def __init__(self, function: Any, seconds: float = SECONDS, memory_mb: int = MEMORY_MB) -> None:
        self.function, self.namespace = function, namespace_of(function)
        self.seconds, self.memory_mb, self.spent = seconds, memory_mb, 0.0

    def call(self, arguments: Sequence[Any], measure: bool = False) -> Outcome:
        outcome, copies = Outcome(), [copied(value) for value in arguments]
        # Watching the memory takes some, which would be measured as the answer's.
        watch = self.make_watch(self.seconds - self.spent, None if measure else self.memory_mb)
        with isolated() as printed:
            try:
                with _measured(outcome) if measure else nullcontext(), watch:
                    value = self.function(*copies)
                    outcome.value, outcome.is_iterator = plain(value), isinstance(value, Iterator)
            except KeyboardInterrupt as error:
                raise KeyboardInterrupt(_running(error, watch)) from None
            except BaseException as error:
                _describe(error, outcome)
                if watch.met or isinstance(error, MemoryError):
                    self._describe_limit(error, watch, outcome)
        self.spent += watch.spent()
        outcome.printed, outcome.used_reference = printed.text, watch.used_reference
        outcome.changed = [i for i, given in enumerate(arguments) if not same(given, copies[i])]
        return outcome

    def names(self) -> dict[str, str]:
        kinds: dict[str, str] = {}
        functions = [self.function]
        for function in functions:  # grows as the learner's helpers are found
            for name in _globals_read(getattr(inspect.unwrap(function), "__code__", None)):
                value = self.namespace.get(name)
                if name == "lstsq" or (callable(value) and name not in kinds):
                    is_helper = name not in kinds and namespace_of(value) is self.namespace
                    kinds[name] = "function"
                    functions += [value] if is_helper else []
                elif isinstance(value, int | float | np.number):
                    kinds[name] = "number"
                elif isinstance(value, np.ndarray | np.random.Generator):
                    kinds[name] = "array"
        return kinds

    def _describe_limit(self, error: BaseException, watch: Watch, outcome: Outcome) -> None:
        outcome.error, advice = watch.met or "memory-limit", "Look for a loop that never ends"
        if outcome.error == "time-limit":
            limit, advice = f"time limit of {self.seconds:g} s", f"{advice}."
        else:
            limit, advice = f"memory limit of {self.memory_mb} MB", f"{advice}, or a huge array."
        outcome.error_text = f"your code met the {limit}{_running(error, watch)}. {advice}"


def namespace_of(function: Any) -> dict[str, Any]:
    return getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})


def _globals_read(code: object) -> Iterator[str]:
    """`lstsq` counts wherever it is taken from, since its tuple explains many an error."""
    if isinstance(code, CodeType):
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" or step.argval == "lstsq":
                yield step.argval
        for constant in code.co_consts:
            yield from _globals_read(constant)


def _places(error: BaseException) -> list[Place]:
    """The learner's lines that were running, outermost first."""
    places = traceback.walk_tb(error.__traceback__)
    return [(frame, number or 0) for frame, number in places if is_learners(frame.f_code)]


def _name(frame: FrameType) -> str:
    """Of a comprehension or a lambda, that of the function around it."""
    names = frame.f_code.co_qualname.split(".")
    return next((name for name in reversed(names) if name[0] != "<"), names[-1])[:60]


def _source(frame: FrameType, number: int) -> str:
    return linecache.getline(frame.f_code.co_filename, number).strip()[:200]


def _running(error: BaseException, watch: Watch) -> str:
    """Where a stopped call was. A function that it merely called over and over is passed by."""
    places = _places(error)
    if not places:
        return ""
    lasting = [place for place in places if watch.has_lasted(place[0].f_code)] or places
    frame, number = lasting[-1]
    source = _source(frame, number)[:120]
    return f" in `{_name(frame)}`, at line {number}" + (f" (`{source}`)" if source else "")


def _describe(error: BaseException, outcome: Outcome) -> None:
    outcome.error = type(error).__name__
    text = traceback.format_exception_only(error)[0].partition(": ")[2]
    outcome.error_text = re.sub(r" at 0x\w+", "", " ".join(text.split()))[:300]
    places = _places(error)
    if not places:
        return
    frame, number = places[-1]
    source, variables = _source(frame, number), frame.f_locals
    outcome.line = source or f"line {number} of {_name(frame)}"
    outcome.shapes = ", ".join(
        f"{name} is {_shape(variables[name])}"
        for name in dict.fromkeys(re.findall(r"\w+", source) or variables)
        if name in variables and _shape(variables[name])
    )[:300]
    outcome.is_stub = _is_stub(frame.f_code, number)
    for caller, (callee, _) in zip(places, places[1:], strict=False):
        if _name(callee) != _name(places[0][0]):
            parameters = callee.f_code.co_varnames[: callee.f_code.co_argcount]
            outcome.callee, outcome.call_line = _name(callee), _source(*caller)
            outcome.call_kinds = ",".join(kind(callee.f_locals.get(name)) for name in parameters)
            return


def _shape(value: Any) -> str:
    if type(value).__name__ in ("ndarray", "Tensor", "matrix"):
        return str(tuple(value.shape))
    return kind(value) if isinstance(value, int | float | np.number | list | tuple | None) else ""


def _is_stub(code: CodeType, number: int) -> bool:
    # The compiler drops whatever follows a `raise`, so only the source can show it.
    own, *later = linecache.getlines(code.co_filename)[number - 1 :] or [""]
    following = next((line for line in later if not re.match(r"\s*(#|pass\b|$)", line)), "")
    indent = own[: len(own) - len(own.lstrip())]
    is_first = {line for *_, line in code.co_lines()} <= {code.co_firstlineno, number, None}
    return is_first and not (indent and following.startswith(indent))


@contextmanager
def _measured(outcome: Outcome) -> Iterator[None]:
    tracemalloc.stop()  # forgets what the notebook may have been tracing
    tracemalloc.start()
    try:
        yield
    finally:
        outcome.peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
