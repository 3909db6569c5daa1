"""What the checker cannot see: why an answer was never defined, and what failed around it."""

import re
import sys
from dataclasses import replace

from linreg.checking.verdict import Verdict
from linreg.tools.errors import UserError
from linreg.tools.runner.notebook_file import Cells, defined_in
from linreg.tools.runner.session import Session
from linreg.tools.runner.statements import Program

INDENTED = (
    "its `def` is indented under a class, a function or other code, and the checker looks for a "
    "plain function. Move it to the left margin."
)
MARKDOWN = "its cell is Markdown, which never runs. Select the cell, and change its type to Code."
# An f-string whose braces hold its own kind of quote, or a backslash.
NEWER_SYNTAX = re.compile(r"""f(["']).{0,200}\{[^{}\n]{0,80}(\1|\\)[^{}\n]{0,80}\}""")


def explained(
    verdict: Verdict, code: str, cells: Cells, program: Program, session: Session
) -> tuple[Verdict, str]:
    """The verdict with what running the notebook adds to it, and the cell that it is about."""
    task = verdict.task
    if verdict.status in ("passed", "unavailable"):
        return verdict, code
    for cell, error in program.syntax_errors.items():
        is_newer = sys.version_info < (3, 12) and "f-string" in error and NEWER_SYNTAX.search(cell)
        if is_newer and defined_in(cell) & program.used:
            raise UserError("one of its f-strings needs Python 3.12 or newer")

    if verdict.status == "not attempted":
        defining = {s.cell for cell in program.cells for s in cell if task in s.binds}
        errors = {s.cell: error for s, error in session.errors.items() if s.cell in defining}
        errors |= {c: error for c, error in program.syntax_errors.items() if task in defined_in(c)}
        for cell, error in errors.items():
            cause = f"the cell that defines it does not run: {error}"
            verdict = Verdict(task, "wrong", cause, "cell-does-not-run")
            return _with_our_error(verdict, program, session), cell
        for cell in cells.markdown:
            if task in defined_in(cell) and not program.assignment.is_stub(cell):
                return Verdict(task, "wrong", MARKDOWN, "markdown-cell"), cell
        for cell in cells.code:
            if code in ("", cell) and re.search(rf"(?m)^[ \t]+def {task}\(", cell):
                return Verdict(task, "wrong", INDENTED, "indented-def"), cell
    return _with_our_error(verdict, program, session), code


def _with_our_error(verdict: Verdict, program: Program, session: Session) -> Verdict:
    """A line that may have run on the learner's machine is never left out in silence."""
    for statement, error in session.errors.items():
        is_ours = statement in session.stopped or re.match(r"(Module|File)NotFoundError", error)
        may_help = program.matters(statement) or not statement.binds
        is_told = verdict.mistake == "cell-does-not-run" and error in verdict.cause
        if is_ours and may_help and not is_told and verdict.task not in statement.reads:
            note = f"Also, the line `{statement.line.strip()}` did not finish here: {error}"
            stop = "" if verdict.cause.endswith((".", "?")) else "."
            return replace(verdict, cause=f"{verdict.cause}{stop} {note}")
    return verdict
