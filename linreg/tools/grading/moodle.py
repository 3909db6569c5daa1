"""Moodle: the names in *Download all submissions* and in a feedback zip, and the worksheet."""

import re
from collections import Counter, defaultdict
from unicodedata import normalize

from linreg.tools.errors import UserError
from linreg.tools.grading.roster import Entry, Roster
from linreg.tools.grading.spreadsheets import Rows, letters, number
from linreg.tools.grading.store import Line
from linreg.tools.grading.students import ClassList, Student

NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[^_]+_?(?P<file>.*)")
GROUP = re.compile(r"(?:Group|Team|Gruppe|Groupe|Grupo|Gruppo|Groep) [^-]*")
PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")  # "Participant 7", in any language
NOT_GROUPS = (
    "Moodle's group downloads cannot be graded, since the number in a name is then the group's "
    "and would be taken for a student's"
)
# The worksheet is in its teacher's language, and only words tell these two things.
NO = "no nein non não nee nej nei nie ne nem nu ei hayır tidak không нет ні не όχι לא لا 否 いいえ"
STATUS = "status statut estado stato estat tila durum статус 状态 狀態 ステータス 상태"


def read_names(names: list[str], known: list[Student]) -> dict[str, Entry]:
    """Those of the names that are Moodle's."""
    entries = {}
    words: dict[str, set[str]] = defaultdict(set)
    for student in known:
        words[student.account] |= _words(student.full_name)
    for match in filter(None, map(NAME.fullmatch, names)):
        name, participant = match.group("name", "id")
        if not participant or GROUP.fullmatch(name):
            raise UserError(f"{match[0]} is a group's. {NOT_GROUPS}.")
        if (seen := words[f"Moodle {participant}"]) and not seen & {"?", *_words(name)}:
            raise UserError(
                f"{match[0]} has the number of someone with another name. {NOT_GROUPS}. "
                "If the student's name has changed, give a fresh worksheet as --roster."
            )
        student = Student(f"{name}_{participant}", f"Moodle {participant}", name)
        # The upload takes the id from after the first underscore.
        folder = f"{name.replace('_', ' ')}_{participant}_assignsubmission_file"
        entries[match[0]] = Entry(student, match["file"], f"{folder}/feedback.html")
    return entries


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}|\?", name.casefold()))


def refuse_groups(roster: Roster, students: list[Student]) -> None:
    """A group's name is not that of the participant who happens to have its number."""
    rows = {row.account: (row, cells) for row, cells in roster.rows}
    for student in students:
        if student.account.startswith("Moodle") and student.account in rows:
            row, cells = rows[student.account]
            names = letters(row.full_name or cells[0]), letters(cells[0]).rstrip("0123456789")
            # A "?" stands for a letter that Excel saved in another encoding than UTF-8.
            if "?" not in row.full_name and not letters(student.full_name).endswith(names):
                raise UserError(
                    f"the worksheet's {cells[0]} is not {student.full_name}. {NOT_GROUPS}. "
                    "If the student's name has changed, download both files again."
                )


def tied_account(line: Line, class_list: ClassList) -> str:
    """The participant under whom this was handed in on Moodle, or "" if it was not."""
    account = class_list.students[line.student].account
    return account if account.startswith("Moodle") and line.handed_in != "nothing" else ""


def refuse_another_weeks(
    roster: Roster, notebook: str, lines: list[Line], class_list: ClassList
) -> None:
    """A participant's number belongs to one assignment, so work under it shows which."""
    accounts, worked, tied = {row.account for row, _ in roster.rows}, set(), set()
    for line in lines:
        account = tied_account(line, class_list)
        if line.handed_in == "work" and account in accounts:
            worked.add(line.notebook)
        if account and line.notebook == notebook:
            tied.add(account)
    if (worked and notebook not in worked) or (tied and tied.isdisjoint(accounts)):
        other = min(worked, default=f"another assignment than {notebook}")
        raise UserError(f"this worksheet is for {other}. Give --roster for {notebook}")


def is_worksheet(header: list[str]) -> bool:
    return len(list(filter(None, header))) > 4


def read_worksheet(header: list[str], rows: Rows) -> Roster | None:
    body = list(rows.values())
    matches = [match for row in body if (match := PARTICIPANT.fullmatch(row[0]))]
    if not body or len(matches) < len(body):
        return None
    grade = _grade_column(header, body)
    is_blind = grade == 2 or header[1].casefold() in STATUS.split()
    columns = [i for i in range(1, grade) if letters(header[i]) in ("idnumber", "username")]
    logins = [[*[c for c in r[1:grade] if "@" in c][:1], *(r[i] for i in columns)] for r in body]
    logins = [[login.casefold() for login in some if login not in ("", "-")] for some in logins]
    uses, students, locked = Counter(some[0] for some in logins if some), [], set()
    for row, match, own in zip(body, matches, logins, strict=True):
        name = "" if is_blind else normalize("NFC", row[1]).encode(errors="replace").decode()
        is_own = own and uses[own[0]] == 1 and re.search(r"[@\d]", own[0])  # unlike "n/a"
        account, email = f"Moodle {match[2]}", own[0] if is_own else ""
        student = Student(f"{name or match[1]}_{match[2]}", account, name, "", own, email)
        students.append((student, row))
        # "Grade can be changed" follows the maximum, and the marking workflow's state if any.
        if any(cell.casefold() in NO.split() for cell in row[grade + 2 : grade + 4]):
            locked.add(account)
    return Roster("Moodle", header, students, {grade: body[0][grade + 1]}, len(header), [], locked)


def _grade_column(header: list[str], body: list[list[str]]) -> int:
    """Titles are translated, but the order is fixed: grade, maximum, and then words."""
    numbers = [{number(row[i]) for row in body} for i in range(len(header))]
    constant = [i for i, found in enumerate(numbers[:-1]) if len(found) == 1 and all(found)]
    i = header.index("Grade") if "Grade" in header else max(constant, default=0) - 1
    is_numeric = all(row[i] in ("", "-") or number(row[i]) is not None for row in body)
    if i > 1 and i + 1 in constant and is_numeric and numbers[i + 2] == {None}:
        return i
    raise UserError(
        "it has no column of numeric grades with their maximum beside it, which needs the grade "
        "type Point in Moodle"
    )
