"""results.db: the term's grades in SQLite, from which every output is made."""

import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from linreg.tools.errors import UserError
from linreg.tools.grading.grade import UNKNOWN, Grade
from linreg.tools.grading.students import ClassList, Student
from linreg.tools.grading.whole_files import replacing

STORE = "results.db"
# `details` is the whole Grade in JSON. The index lists a term without reading any of it.
SCHEMA = """
PRAGMA user_version = 1;
CREATE TABLE grades (
    notebook TEXT, student TEXT, score REAL, max_score REAL, note TEXT, handed_in TEXT,
    is_adjusted INTEGER, details TEXT, PRIMARY KEY (notebook, student)
);
CREATE INDEX lines ON grades (notebook, student, score, max_score, note, handed_in, is_adjusted);
CREATE TABLE report_sections (notebook TEXT PRIMARY KEY, html TEXT);
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT);
"""
DAMAGE = (ValueError, TypeError, LookupError, AttributeError)
REMEDY = "Restore it from a backup, or move it away and grade every download again."


class Line(NamedTuple):
    """A line of grades.csv."""

    notebook: str
    student: str
    score: float | None
    max_score: float
    note: str
    handed_in: str


def one_persons_scores(lines: list[Line]) -> dict[str, float | None]:
    """By notebook. Two different scores for work on one notebook leave it open."""
    worked = {line.notebook for line in lines if line.handed_in != "untouched"}
    found = defaultdict(set)
    for line in lines:
        if line.handed_in != "untouched" or line.notebook not in worked:
            found[line.notebook].add(line.score)
    return {notebook: some.pop() if len(some) == 1 else None for notebook, some in found.items()}


class Store:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self.db, self.path = db, path
        self.replaced: dict[tuple[str, str], str] = {}  # the digests that this run has replaced
        try:
            rows = db.execute("SELECT name, json FROM settings")
            self.settings: dict[str, Any] = {name: json.loads(text) for name, text in rows}
            self.seed = int(self.settings["seed"])
            students, enrolled = ([Student(**s) for s in some] for some in self.settings["class"])
            self.class_list = ClassList(students, enrolled)
            # By notebook, the students whose feedback is yet to be written.
            self.outdated = defaultdict(set, {n: set(s) for n, s in self.settings["todo"].items()})
        except DAMAGE:
            raise UserError(f"the settings in {path} are damaged. {REMEDY}") from None

    def commit(self) -> None:
        """Make everything so far permanent, all at once, and keep the lock."""
        lists = self.class_list.students, self.class_list.enrolled
        self.settings["class"] = [[vars(student) for student in some.values()] for some in lists]
        self.settings["todo"] = {name: list(students) for name, students in self.outdated.items()}
        rows = [(name, json.dumps(value)) for name, value in self.settings.items()]
        self.db.executemany("REPLACE INTO settings VALUES (?, ?)", rows)
        self.db.execute("COMMIT")
        self.db.execute("BEGIN IMMEDIATE")

    def hand_in(self, grade: Grade, aliases: Sequence[str] = ()) -> bool:
        """Replace the student's earlier grade, unless that would lose work."""
        earlier, students = None, self.class_list.students
        with suppress(UserError):  # grading again is what mends a damaged row
            earlier = self.grade(grade.notebook, grade.student)
        for name in aliases:
            if earlier or not (other := self.grade(grade.notebook, name)):
                continue
            if other.handed_in == "nothing":
                grade.adjustments = other.adjustments
            # Two accounts are two of Moodle's assignments, each with a worksheet of its own.
            elif not (students[name].account and students[grade.student].account):
                earlier, grade.student = other, name
        if earlier:
            is_empty = grade.handed_in == "untouched" and earlier.handed_in in ("work", "other")
            # Every later download still holds the file that the instructor has replaced.
            if is_empty or (earlier.tasks and grade.version in earlier.repairs):
                return False
            is_repair = earlier.problem or (earlier.return_as and not grade.return_as)
            replaced = earlier.repairs + [earlier.version] * bool(is_repair)
            grade.repairs += [version for version in replaced if version != grade.version]
            grade.adjustments = earlier.adjustments
            grade.return_as = grade.return_as or earlier.return_as  # a repair needs no such name
            self.replaced[grade.notebook, grade.student] = earlier.digest
        self.save(grade)
        return True

    def place_unknown(self, student: str, grades: list[Grade]) -> None:
        """Files of no known notebook need attention until their own week is graded again."""
        with suppress(UserError):  # a damaged row goes too
            if not (old := self.grade(UNKNOWN, student)):
                return
            repairs = [g for g in grades if g.notebook in old.came_with or not old.came_with]
            digests = {grade.digest for grade in grades if grade.handed_in != "nothing"}
            if not repairs and digests.isdisjoint([old.digest, *old.digest.split("+")]):
                return
            for grade in repairs:
                grade.repairs.append(old.digest)
        self.remove(UNKNOWN, student)

    def save(self, grade: Grade) -> None:
        line = grade.notebook, grade.student, grade.score, grade.max_score, grade.note
        row = *line, grade.handed_in, bool(grade.adjustments), json.dumps(grade, default=vars)
        self.db.execute("REPLACE INTO grades VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.outdated[grade.notebook].add(grade.student)

    def remove(self, notebook: str, student: str) -> None:
        query = "DELETE FROM grades WHERE notebook = ? AND student = ?"
        if self.db.execute(query, (notebook, student)).rowcount:
            self.outdated[notebook].add(student)

    def grade(self, notebook: str, student: str) -> Grade | None:
        return next(self._grades("notebook = ? AND student = ?", notebook, student), None)

    def grades(self, notebook: str) -> Iterator[Grade]:
        return self._grades("notebook = ?", notebook)

    def adjusted(self) -> list[Grade]:
        return list(self._grades("is_adjusted"))

    def lines(self) -> list[Line]:
        query = f"SELECT {', '.join(Line._fields)} FROM grades ORDER BY notebook, student"
        lines, students = list(map(Line._make, self.db.execute(query))), self.class_list.students
        for notebook, student, score, most, note, _ in lines:
            if student not in students or str in (type(score), type(most)) or note is None:
                raise UserError(f"{student}'s {notebook} is damaged in {self.path}. {REMEDY}")
        return lines

    def report_sections(self, new: dict[str, str]) -> dict[str, str]:
        """Every notebook's part of the report, once these have been replaced."""
        self.db.executemany("REPLACE INTO report_sections VALUES (?, ?)", new.items())
        return dict(self.db.execute("SELECT notebook, html FROM report_sections WHERE html != ''"))

    def _grades(self, where: str, *values: str) -> Iterator[Grade]:
        query = f"SELECT notebook, student, details FROM grades INDEXED BY lines WHERE {where}"
        for notebook, student, details in self.db.execute(f"{query} ORDER BY 1, 2", values):
            try:
                grade = Grade.from_json(details)
                grade.score, grade.note  # noqa: B018  (these fail on values of the wrong kind)
            except DAMAGE:
                raise UserError(
                    f"{student}'s {notebook} is damaged in {self.path}. Grade that student again."
                ) from None
            yield grade


@contextmanager
def open_store(out: Path, fill: Callable[[Store], None]) -> Iterator[Store]:
    """The store in `out`, locked until the block ends. A new one is first given to `fill`."""
    path, is_blank = out / STORE, False
    try:
        if not path.exists():
            with replacing(path) as new, closing(sqlite3.connect(new, isolation_level=None)) as db:
                db.executescript(SCHEMA + "BEGIN")
                first = {"seed": str(secrets.randbits(62) + 1), "class": "[[], []]", "todo": "{}"}
                db.executemany("INSERT INTO settings VALUES (?, ?)", first.items())
                fill(store := Store(db, path))
                store.commit()
                is_blank = not store.lines()
        with closing(sqlite3.connect(path, timeout=2, isolation_level=None)) as db:
            if db.execute("PRAGMA user_version").fetchone() != (1,):
                raise UserError(f"{path} is empty, or from another version. {REMEDY}")
            db.execute("BEGIN IMMEDIATE")
            yield Store(db, path)
    except sqlite3.DatabaseError as error:
        remedy = "Is another run grading into that folder?" if "locked" in str(error) else REMEDY
        raise UserError(f"cannot use {path}: {error}. {remedy}") from None
    finally:
        if is_blank and not (out / "grades.csv").exists():  # a refused first run leaves nothing
            path.unlink(missing_ok=True)
            with suppress(OSError):
                out.rmdir()
