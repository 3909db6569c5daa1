"""One student's grade for one notebook: the record that is stored, and that every output shows."""

import json
from dataclasses import dataclass, field
from typing import Literal

from linreg.tools.assignments import assignments
from linreg.tools.errors import UserError
from linreg.tools.runner.scoring import TaskScore

UNKNOWN = "unknown"  # in place of a notebook's name, for files that show none


@dataclass(frozen=True)
class Adjustment:
    """A row of adjustments.csv."""

    task: str  # empty for the whole notebook
    score: float | None
    change: float
    comment: str
    made_for: str = field(default="", compare=False)  # the notebook's digest at the time


@dataclass
class Grade:
    student: str
    notebook: str
    handed_in: Literal["work", "untouched", "other", "nothing"]
    digest: str = ""  # of the code, or of the files that could not be read
    tasks: list[TaskScore] = field(default_factory=list)
    problem: str = ""  # why there are no tasks, and hence no score
    notes: list[str] = field(default_factory=list)
    return_as: str = ""  # the feedback's name in the zip that the platform hands back
    adjustments: list[Adjustment] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)  # the versions that an instructor replaced
    came_with: list[str] = field(default_factory=list)  # if UNKNOWN, the notebooks of its download

    @classmethod
    def from_json(cls, text: str) -> "Grade":
        grade = cls(**(fields := json.loads(text)))
        grade.tasks = [TaskScore(**task) for task in fields["tasks"]]
        grade.adjustments = [Adjustment(**row) for row in fields["adjustments"]]
        return grade

    @property
    def version(self) -> str:
        """Tells one hand-in from another. On Canvas, each upload has a name of its own."""
        return self.digest if self.problem else f"{self.digest} as {self.return_as}"

    @property
    def max_points(self) -> dict[str, float]:
        """By task, as they were when this notebook was graded."""
        if self.tasks or self.notebook not in assignments():
            return {task.task: task.max_points for task in self.tasks}
        return assignments()[self.notebook].points

    @property
    def max_score(self) -> float:
        return sum(self.max_points.values())

    @property
    def score(self) -> float | None:
        """None if the notebook needs attention."""
        whole = self._manual_score("")
        if whole is None:
            by_hand = {a.task for a in self.adjustments if a.score is not None and self.is_fresh(a)}
            if self.problem and not (by_hand and by_hand >= self.max_points.keys()):
                return None
            whole = sum(map(self._unchanged_points, self.max_points))
        return max(0, whole + sum(adjustment.change for adjustment in self.adjustments))

    @property
    def note(self) -> str:
        notes = [self.problem, *self.notes]
        for row in self.adjustments:
            part = f" for {row.task}" if row.task else ""
            notes += [f"manual score{part}"] if row.score is not None else []
            notes += [f"changed by {row.change:+g}{part}"] if row.change else []
        if not all(map(self.is_fresh, self.adjustments)):
            notes.append("the notebook has changed since you adjusted it")
        return "; ".join(filter(None, notes))

    def points(self, task: str) -> float:
        changes = (row.change for row in self.adjustments if row.task == task)
        return self._unchanged_points(task) + sum(changes)

    def is_fresh(self, adjustment: Adjustment) -> bool:
        return adjustment.made_for == self.digest

    def _manual_score(self, task: str) -> float | None:
        scores = (row.score for row in self.adjustments if row.task == task)
        return next((score for score in scores if score is not None), None)

    def _unchanged_points(self, task: str) -> float:
        manual = self._manual_score(task)
        return sum(t.points for t in self.tasks if t.task == task) if manual is None else manual


def is_derivations(name: str) -> bool:
    return "derivation" in name.casefold()


def course_order(notebook: str) -> tuple[str, bool]:
    return notebook[:2], is_derivations(notebook)


def notebook_called(wanted: str) -> str:
    """A chapter's number alone means its notebook of code."""
    chapter, dash, rest = wanted.casefold().removesuffix(".ipynb").partition("-")
    for name in sorted(assignments(), key=course_order):
        if chapter.zfill(2) + dash + rest in (name, name[:2]):
            return name
    raise UserError(
        f"there is no notebook {wanted!r}. Name one as 05, 05-centering or 05-derivations."
    )
