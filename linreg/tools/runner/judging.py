"""A task passes here if it passes in a fresh kernel: the cells run in order, each answer is judged
where its check stands, and those that have not passed are judged again at the end."""

import re
from collections.abc import Container
from contextlib import closing
from dataclasses import replace
from functools import cache
from hashlib import sha256

from linreg.checking.assessing import Checker
from linreg.checking.task import Task
from linreg.checking.verdict import Verdict
from linreg.tasks import TASKS
from linreg.tools.assignments import Assignment
from linreg.tools.runner.explaining import explained
from linreg.tools.runner.notebook_file import Cells
from linreg.tools.runner.process import Launcher
from linreg.tools.runner.session import RemoteAnswer, Session
from linreg.tools.runner.statements import Program, Statement

# Errors that any kernel would raise too. A well-known library may be missing only here.
SLIP = re.compile(
    r"NameError: name '(?!_|In'|Out')|ZeroDivisionError|AttributeError: module 'numpy'|"
    r"ModuleNotFoundError: No module named '(?!cvxpy|google|ipywidgets|jax|numba|pandas|plotly|"
    r"polars|seaborn|sklearn|statsmodels|sympy|tensorflow|torch|tqdm)"
)
# With these the learner's kernel may have had names, modules or files that we lack.
REACHES_OUT = re.compile(
    r"_magic\('(cd|conda|load|pip|run|store)'|pip3? install|sys\.path|glob\(|dir\("
)


def judge_notebook(
    launcher: Launcher, assignment: Assignment, cells: Cells, files: dict[str, bytes], seed: int
) -> list[tuple[Verdict, str]]:
    """Each task's verdict, with the cell that it is about."""
    with closing(Session(launcher, assignment, "IPython.core.inputtransformer2", {})) as session:
        program = Program(assignment, cells.code, session.translate)
    with closing(Session(launcher, assignment, program.code, files)) as session:
        judging = Judging(assignment, session, seed)
        judging.run(program)
    return [explained(*judging.found[task], cells, program, session) for task in assignment.points]


class Judging:
    """Goes through one notebook, and keeps the verdict that counts for each task."""

    def __init__(self, assignment: Assignment, session: Session, seed: int) -> None:
        self.assignment, self.session, self.seed = assignment, session, seed
        self.found: dict[str, tuple[Verdict, str]] = {}  # with the cell that defined the answer
        self.unpassed = list(assignment.points)
        self.current: dict[str, Verdict] = {}  # those that nothing can have changed since
        self.read_by_functions: set[str] = set()  # those defined so far
        self.names_lost: set[str] = set()  # to errors that may be ours

    def run(self, program: Program) -> None:
        # The learner's kernel may not have met our error, as with a file that was not handed in.
        if self._run_once(program, past_errors=False) and self.unpassed:
            self.session.restart()
            self.current.clear()
            self._run_once(program, past_errors=True)

    def _run_once(self, program: Program, past_errors: bool) -> bool:
        """Whether an error that may be ours cut off statements that matter."""
        has_cut_off, reaches_out = False, bool(REACHES_OUT.search(program.code))
        for cell in program.cells:
            for position, statement in enumerate(cell, 1):
                if not self._run(statement):
                    is_ours = reaches_out or self._may_be_ours(statement)
                    has_cut_off |= is_ours and any(map(program.matters, cell[position:]))
                    if not (is_ours and past_errors):
                        break
                self._judge(statement.checks, is_shown=not past_errors)
                if not self.unpassed:
                    return False
        self._judge(self.assignment.points)
        return has_cut_off

    def _run(self, statement: Statement) -> bool:
        """Whether the statement raised no error."""
        self._judge(statement.waits_for)
        is_check = statement.only_binds and statement.checks
        if is_check or statement.waits_for.intersection(self.unpassed):
            return True
        self.read_by_functions |= statement.functions_read
        if not statement.only_binds or statement.binds & self.read_by_functions:
            self.current.clear()
        for name in statement.binds:
            self.current.pop(name, None)
        return self.session.run(statement)

    def _may_be_ours(self, failed: Statement) -> bool:
        """Whether its error may come from how we run the notebook, or from an error that does."""
        error = self.session.errors[failed]
        if SLIP.match(error) and self.names_lost.isdisjoint([*failed.reads, *error.split("'")]):
            return False
        self.names_lost |= failed.binds
        return True

    def _judge(self, names: Container[str], is_shown: bool = False) -> None:
        """A failure that the learner's kernel shows counts before one that it does not."""
        for task in [task for task in self.unpassed if task in names]:
            verdict = self.current[task] = self.current.get(task) or self._verdict(task)
            is_first = task not in self.found or self.found[task][0].status == "not attempted"
            if is_shown or is_first or verdict.passed:
                self.found[task] = verdict, self.session.cell_defining(task)
            if verdict.passed:
                self.unpassed.remove(task)

    def _verdict(self, task: str) -> Verdict:
        if self.assignment.is_derivations:
            from linreg.checking.derivations import judge
            from linreg.problems import PROBLEMS

            return judge(PROBLEMS[task], self.session.text(task), _seed_of(task, self.seed))
        answers = {name: RemoteAnswer(self.session, name) for name in self.assignment.points}
        checker = Checker([_drawn(name, self.seed) for name in answers], answers)
        checker.verdicts |= {name: v for name, (v, _) in self.found.items() if v.passed}
        checker.verdicts |= self.current
        return checker.verdict(task)


@cache
def _drawn(task: str, seed: int) -> Task:
    return replace(TASKS[task], seed=_seed_of(task, seed))


def _seed_of(task: str, seed: int) -> int:
    """A one-way function of the class's seed, since a generator in a case shows its own."""
    return seed and int(sha256(f"{seed} {task}".encode()).hexdigest()[:15], 16)
