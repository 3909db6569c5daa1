"""Grade one student's files, if they hold exactly one worked copy of a notebook."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from linreg.tools.assignments import Assignment, assignments
from linreg.tools.errors import UserError
from linreg.tools.grading.download import MAX_STUDENT_ZIP_BYTES, File, list_student_zip
from linreg.tools.grading.grade import UNKNOWN, Grade
from linreg.tools.grading.submissions import Submission
from linreg.tools.runner import notebook_file
from linreg.tools.runner.notebook_file import MAX_NOTEBOOK_BYTES, Cells
from linreg.tools.runner.scoring import Scorer, TaskScore

MAX_LISTED = 5
PACKED = re.compile(r"\.(7z|rar|tar|tgz|tar\.\w+)$", re.I)  # not opened, so it may hold the work
ONLY_HERE = re.compile(r"(Permission|NotFound)Error|not (finish|installed) here|disk limit")


@dataclass
class Copy:
    """A file that is one of the course's notebooks, or that may be one and cannot be read."""

    file: File
    siblings: list[File]  # all of the student's files, or all in the same zip
    assignment: Assignment | None
    cells: Cells
    digest: str
    problem: str = ""

    @property
    def is_worked(self) -> bool:
        return bool(self.assignment and notebook_file.is_worked(self.assignment, self.cells))

    @property
    def beside(self) -> dict[str, Callable[[], bytes]]:
        folder = self.file.parts[:-1]
        return {
            "/".join(file.parts[len(folder) :]): partial(file.read, MAX_NOTEBOOK_BYTES)
            for file in self.siblings
            if file.parts[: len(folder)] == folder and file is not self.file
        }


def grade_submission(submission: Submission, scorer: Scorer, only: str | None) -> list[Grade]:
    """A grade for each of the course's notebooks that the student handed in, and at least one."""
    student, everything = submission.student, list(_copies(submission.files))
    copies = [copy for copy in everything if not notebook_file.is_course_source(copy.cells)]
    found = [a for a in assignments().values() if any(copy.assignment is a for copy in copies)]
    unplaced = [copy for copy in copies if not copy.assignment]
    grades = []
    for assignment in (a for a in found if only in (None, a.name)):
        own = [copy for copy in copies if copy.assignment is assignment]
        # A student's whole folder holds later weeks' notebooks, which were not handed in for a 0.
        if only or len(found) == 1 or _handed_in(own) != "untouched":
            grades.append(_grade(student, assignment, own + (unplaced if only else []), scorer))
    if not grades or (unplaced and not only):
        if unplaced:
            problem = _cannot_read(unplaced)
        elif found:
            but = f"and not {only}" if only else "all untouched"
            problem = f"handed in {_listed([a.name for a in found])}, {but}"
        elif everything:
            problem = f"{everything[0].file.name} has the markers of the course's own solution"
        else:
            names = [file.name for file in submission.files]
            problem = f"no notebook of this course among the files: {_listed(names) or 'none'}"
        problem += "" if only else "; grade again with --notebook to say what it is for"
        grades.append(_ungraded(student, only or UNKNOWN, unplaced or copies, problem))
        if found and not unplaced:  # another week's work is none on this notebook
            grades[-1].handed_in = "untouched"
    any_upload = max((file.return_as for file in submission.files), default="")
    for grade in grades:
        grade.notes += sorted(submission.notes)
        grade.return_as = grade.return_as or any_upload
    return grades


def _grade(student: str, assignment: Assignment, copies: list[Copy], scorer: Scorer) -> Grade:
    # Blank cells and outer white space make no second version.
    worked = {tuple(filter(None, map(str.strip, c.cells.code))): c for c in copies if c.is_worked}
    candidates = list(worked.values()) or copies[:1]
    try:
        if damaged := [copy for copy in copies if copy.problem]:
            beside = f"; remove it to grade {candidates[0].file.name}" if worked else ""
            raise UserError(_cannot_read(damaged) + beside)
        if not worked and (packed := [f.name for f in copies[0].siblings if PACKED.search(f.name)]):
            problem = f"{copies[0].file.name} is untouched: unpack {_listed(packed)}"
            return Grade(student, assignment.name, "other", copies[0].digest, problem=problem)
        scores = [_score(assignment, copy, scorer) for copy in candidates[:MAX_LISTED]]
        if len(worked) > 1:
            totals = (sum(task.points for task in tasks) for tasks in scores)
            each = (f"{c.file.name} scores {t:g}" for c, t in zip(candidates, totals, strict=False))
            raise UserError(f"{len(worked)} different worked copies: {', '.join(each)}")
    except UserError as error:
        return _ungraded(student, assignment.name, copies, str(error))
    except Exception as error:
        problem = f"the grader failed, not the student: {error!r:.300}"
        return _ungraded(student, assignment.name, copies, problem)
    (copy,) = candidates
    grade = Grade(student, assignment.name, "work", copy.digest, scores[0])
    grade.return_as = copy.file.return_as
    if not worked:
        grade.handed_in, grade.notes = "untouched", ["the notebook is untouched"]
    elif len(copies) > 1:
        others = _listed([other.file.name for other in copies if other is not copy])
        grade.notes = [f"graded {copy.file.name}, beside copies that add nothing: {others}"]
    if lacking := [
        t.task for t in grade.tasks if t.status == "wrong" and ONLY_HERE.search(t.cause)
    ]:
        grade.notes.append(f"{', '.join(lacking)} may fail only here: see the feedback")
    return grade


def _score(assignment: Assignment, copy: Copy, scorer: Scorer) -> list[TaskScore]:
    tasks = scorer.score(assignment, copy.cells, copy.beside)
    for task in tasks:
        if task.status == "unavailable":
            raise UserError(f"{task.task} cannot be scored here: {task.cause.rstrip('.')}")
    return tasks


def _ungraded(student: str, notebook: str, copies: list[Copy], problem: str) -> Grade:
    digest = "+".join(sorted({copy.digest for copy in copies}))  # a lone copy keeps its own
    return Grade(student, notebook, _handed_in(copies), digest, problem=problem)


def _handed_in(copies: list[Copy]) -> Literal["work", "untouched", "other"]:
    if any(copy.is_worked for copy in copies):
        return "work"
    return "untouched" if copies and not any(copy.problem for copy in copies) else "other"


def _copies(files: list[File], in_zip: bool = False) -> Iterator[Copy]:
    for file in files:
        name, data = file.parts[-1].lower(), b""
        try:
            if name.endswith(".zip") and not in_zip:
                yield from _copies(list_student_zip(file), in_zip=True)
            elif name.endswith(".zip") and b".ipynb" in file.read(MAX_STUDENT_ZIP_BYTES):
                raise UserError("a zip inside a student's zip is not opened")
            elif ".ipynb" in name and not name.endswith((".pdf", ".html")) or _is_json(file):
                cells = notebook_file.read_cells(data := file.read(MAX_NOTEBOOK_BYTES + 1))
                for assignment in notebook_file.recognize_all(cells):
                    digest = _digest(json.dumps(cells.code).encode())
                    yield Copy(file, files, assignment, cells, digest)
        except UserError as error:
            # A link or a file of JSON with another purpose is no damaged notebook.
            if name.endswith((".ipynb", ".zip")) or b'"cell_type"' in data or len(files) == 1:
                shown = notebook_file.recognize(Cells([data.decode(errors="replace")]))
                yield Copy(file, files, shown, Cells([]), _digest(data), str(error))


def _is_json(file: File) -> bool:
    return re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*\{", file.read(64)) is not None


def _cannot_read(copies: list[Copy]) -> str:
    return _listed([f"cannot read {copy.file.name}: {copy.problem}" for copy in copies])


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MAX_LISTED} more" if names[MAX_LISTED:] else ""
    return ", ".join(names[:MAX_LISTED]) + more


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
