"""Canvas: the names in *Download Submissions* and *Re-Upload Submissions*, and the export."""

import re
from collections import Counter

from linreg.tools.errors import UserError
from linreg.tools.grading.roster import Entry, Roster
from linreg.tools.grading.spreadsheets import Rows, letters, number
from linreg.tools.grading.students import Student

# The student's name is in lower case, and has no number between two underscores.
NAME = re.compile(
    r"(?:(?P<name>[^\sA-Z.]+?)_)??(?P<late>LATE_|late_)?(?P<id>(?(name)[1-9]\d*|anon_[^\W_]+))_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
BLACKBOARD = re.compile(r"_attempt_\d{4}-\d\d-\d\d-")
IN_DOUBT = "two numbers in the file's name can be the id: grade it again with --roster"
LOGINS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")


def read_names(names: list[str], known: list[Student]) -> dict[str, Entry]:
    """Those of the names that are Canvas's, or none if they cannot come from one download."""
    matches = [m for m in map(NAME.fullmatch, names) if m and not BLACKBOARD.search(m[0])]
    entries, pairs = {}, {_pair(student) for student in known}
    for match in sorted(matches, key=lambda match: bool(_second_reading(match))):
        entry = _entry(match[0], match["late"], *match.group("name", "id", "upload", "file"))
        if second := _second_reading(match):  # only a student whom we know can decide
            fits = [one for one in (entry, second) if _pair(one.student) in pairs]
            unmatched = Entry(Student(second.student.name), entry.own_name, note=IN_DOUBT)
            entry = fits[0] if len(fits) == 1 else unmatched
            entry.student.logins.append(unmatched.student.name)  # as an earlier run may have it
        pairs.add(_pair(entry.student))
        entries[match[0]] = entry
    sure = [match for match in matches if not _second_reading(match)]
    has_one_name = len({m.group("id", "name") for m in sure}) == len({m["id"] for m in sure})
    has_one_file = len({m.group("id", "upload") for m in sure}) == len(sure)
    return entries if has_one_name and has_one_file else {}


def refuse_lookalikes(entries: dict[str, Entry], known: list[Student]) -> None:
    """`hw_1_2001_a.ipynb`, `hw_1_2002_b.ipynb` and so on look like one student's uploads."""
    accounts = [e.student.account for e in entries.values() if e.return_as and e.student.account]
    # A chapter has two notebooks.
    repeated = {account for account, count in Counter(accounts).items() if count > 2}
    names = {entry.student.full_name for entry in entries.values()}
    if len(names) == 1 and all(names) and repeated - {student.account for student in known}:
        raise UserError(
            f"names such as {min(entries)} can be Canvas's for one student, or several students'. "
            "Give Canvas's export as --roster, or put each student's files in a folder."
        )


def _second_reading(match: re.Match[str]) -> Entry | None:
    """`team_7_503_9003_x` is 503's if the name ends in a number, and 7's if the file starts so."""
    rest = re.fullmatch(r"([1-9]\d*)_(.+)|(?:text|link)\.html", match["file"] or "")
    if not rest or match["late"] or not match["name"]:
        return None
    return _entry(match[0], "", f"{match['name']}_{match['id']}", match["upload"], *rest.groups())


def _entry(whole: str, late: str, name: str, user: str, upload: str, file: str) -> Entry:
    student = Student(f"{name}_{user}" if name else user, f"Canvas {user}", name or "")
    # The re-upload reads the first two numbers, and gives our file the name of the student's own.
    kind = re.search(r"\.(ipynb|zip)(\.txt|\.json)?$", whole.lower())
    return_as = f"{'student_' if name else ''}{user}_{upload}_feedback.{kind[1]}" if kind else ""
    return Entry(student, file or whole, return_as, "late" if late else "")


def _pair(student: Student) -> tuple[str, str]:
    return student.account, letters(student.full_name)


def column_titles(roster: Roster, columns: dict[str, int]) -> dict[str, str]:
    """By notebook, and without the id, which differs between the courses of two sections."""
    return {name: roster.header[i].rpartition(" (")[0] for name, i in columns.items()}


def refuse_another_weeks(titles: dict[str, str], earlier: dict[str, str]) -> None:
    """An export's only column is no notebook's if an earlier upload says otherwise."""
    ((notebook, title),) = titles.items()
    for name, old in earlier.items():
        if (name == notebook) != (old == title):
            remedy = f"Give an export with the column for {notebook}, or insist with --column"
            raise UserError(f"{name} went into {old!r}. {remedy}")


def is_export(header: list[str]) -> bool:
    return header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]


def read_export(header: list[str], rows: Rows) -> Roster:
    points = next((row for row in rows.values() if row[0] == "Points Possible"), None)
    if not points or "Section" not in header:
        raise UserError('it lacks the row "Points Possible" or the column "Section"')
    at, students = header.index("ID"), []
    for row in rows.values():
        if user := row[at]:
            if not user.isdecimal():
                raise UserError(f"the ID {user!r} is not a whole number")
            name = ", ".join(row[:at])
            logins = [row[i].casefold() for i, title in enumerate(header) if title in LOGINS]
            as_downloaded = re.sub(r"\W", "", name).lower() + f"_{user}"
            students.append((Student(as_downloaded, f"Canvas {user}", name, "", logins), row))
    maxima = {
        i: points[i]
        for i, title in enumerate(header)
        if re.search(r" \(\d+\)$", title) and not points[i].startswith("(")  # as in "(read only)"
    }
    points = [cell.replace(",", ".") if number(cell) else cell for cell in points]
    return Roster("Canvas", header, students, maxima, header.index("Section") + 1, [points])
