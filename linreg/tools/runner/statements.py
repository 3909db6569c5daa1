"""A notebook's cells as compiled statements, with the global names that each reads and binds."""

import __future__

import ast
import builtins
import dis
import marshal
import warnings
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from types import CodeType

from linreg.tools.assignments import Assignment
from linreg.tools.runner.wire import filename_of

READ_ANY_NAME = {"eval", "exec", "globals", "locals", "vars"}


class Statement:
    def __init__(self, node: ast.stmt, code: CodeType, cell: str, line: str) -> None:
        self.code, self.cell, self.line = marshal.dumps(code), cell, line[:80]
        names = list(_global_names(code))
        self.binds = {name for name, use in names if use == "binds"}
        self.reads = {name for name, use in names if use != "binds"}
        self.functions_read = {name for name, use in names if use == "function reads"}
        self.checks = self.reads if "check" in code.co_names else set()
        self.waits_for: set[str] = set()  # the answers in `if linreg.passed(…):`
        self.text: str | None = None  # if it is `name = "text"`
        self.only_binds = False  # it has no other effect: a text, a `def` or a check
        match node:
            case ast.Assign(targets=[ast.Name()], value=ast.Constant(str(text))):
                self.text, self.only_binds = text, True
            case ast.FunctionDef(decorator_list=[]):
                self.only_binds, self.checks = True, set()  # it may be called `check`
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("linreg"), "check"), [ast.Name()], [])):
                self.only_binds = True
            case ast.If(ast.Call(ast.Attribute(ast.Name("linreg"), "passed"), answers), orelse=[]):
                self.waits_for = set(map(ast.unparse, answers))
            case ast.Expr(ast.Call(ast.Attribute(_, "run_line_magic"), [ast.Constant("run"), _])):
                self.reads |= READ_ANY_NAME


Cell = tuple[Statement, ...]


class Program:
    """The cells of one notebook that have to run, and why any other cannot."""

    def __init__(
        self, assignment: Assignment, sources: list[str], translate: Callable[[str], str]
    ) -> None:
        """`translate` turns IPython's syntax into Python's."""
        self.syntax_errors: dict[str, str] = {}  # by source
        self.assignment, self.flags = assignment, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        if any("import annotations" in source for source in sources):  # for later statements too
            self.flags |= __future__.annotations.compiler_flag
        cells = [
            self._compile(source, translate)
            for source in (sources[1:] if sources[:1] == [assignment.setup] else sources)
            if not assignment.is_stub(source)
        ]
        given = {cell for cell in cells if cell and _is_given(cell[0].cell, assignment)}
        self.used = set(assignment.points)
        self.used.update(*(s.functions_read for cell in cells if cell not in given for s in cell))
        self.cells: list[Cell] = []
        for cell in reversed(cells):
            if cell not in given or any(map(self.matters, cell)):
                self.used.update(*(statement.reads for statement in cell))
                self.cells.append(cell)
        self.cells.reverse()
        self.code = "\n".join(cell[0].cell for cell in self.cells if cell)

    def matters(self, statement: Statement) -> bool:
        """Whether it checks an answer, or binds or may change something that other code reads."""
        touched = statement.binds | (statement.reads - _common_names(self.assignment))
        return bool(statement.checks or self.used & (touched | READ_ANY_NAME))

    def _compile(self, source: str, translate: Callable[[str], str]) -> Cell:
        cell, error = _compiled(source, self.assignment, self.flags)
        if error:
            cell, error = _compiled(translate(source), self.assignment, self.flags)
        if error:
            self.syntax_errors[source] = error
        return cell


@lru_cache(maxsize=64)  # the given cells are the same in a whole class
def _compiled(source: str, assignment: Assignment, flags: int) -> tuple[Cell, str]:
    """A cell's statements, and the error that ends them. A stub is left out: it hides no answer."""
    lines, filename, cell, problem = source.split("\n"), filename_of(source), [], ""
    try:
        with warnings.catch_warnings(action="ignore"):
            for node in (nodes := ast.parse(source).body):
                if node is nodes[-1] and isinstance(node, ast.Expr):  # its value becomes `_`
                    code = compile(ast.Interactive([node]), filename, "single", flags)
                else:
                    code = compile(ast.Module([node], []), filename, "exec", flags)
                if not _is_stub(node, assignment):
                    cell.append(Statement(node, code, source, lines[node.lineno - 1]))
    except SyntaxError as error:
        problem = f"{type(error).__name__} on line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        problem = f"Python cannot read it ({type(error).__name__})"
    return tuple(cell), problem


def _global_names(code: CodeType, is_inner: bool = False) -> Iterator[tuple[str, str]]:
    """Each global name that the code uses, and how."""
    for step in dis.get_instructions(code):
        verb, _, kind = step.opname.partition("_")
        if verb == "LOAD" and kind in ("NAME", "GLOBAL"):
            yield step.argval, "function reads" if is_inner else "reads"
        elif verb != "IMPORT" and (kind == "GLOBAL" or kind == "NAME" and not is_inner):
            yield step.argval, "binds"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant, is_inner=True)


def _is_stub(node: ast.stmt, assignment: Assignment) -> bool:
    match node:
        case ast.FunctionDef(
            body=[ast.Expr(ast.Constant()), ast.Raise(error)] | [ast.Raise(error)]
        ) if node.name in assignment.points:
            name = error.func if isinstance(error, ast.Call) else error
            return isinstance(name, ast.Name) and name.id == "NotImplementedError"
    return False


def _is_given(source: str, assignment: Assignment) -> bool:
    return assignment.given_lines.issuperset(filter(None, map(str.strip, source.split("\n"))))


@cache
def _common_names(assignment: Assignment) -> frozenset[str]:
    """Those that code may read without changing them: built-ins, our imports and the answers."""
    setup = _global_names(compile(assignment.setup, "setup", "exec"))
    return frozenset([*vars(builtins), *assignment.points, *(name for name, _ in setup)])
