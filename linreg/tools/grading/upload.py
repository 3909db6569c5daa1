"""Read a roster, choose its columns, and fill it in so that it can be uploaded."""

import csv
import io
import re
from collections import defaultdict

from linreg.tools.assignments import assignments
from linreg.tools.errors import UserError
from linreg.tools.grading import canvas, moodle
from linreg.tools.grading.grade import is_derivations
from linreg.tools.grading.roster import Roster
from linreg.tools.grading.spreadsheets import as_text, letters, number, read_table, shown
from linreg.tools.grading.store import Line, one_persons_scores
from linreg.tools.grading.students import ClassList

FILLED = "roster-filled"  # how the name of each upload starts


def read_roster(name: str, text: str) -> Roster:
    try:
        # Canvas reads only UTF-8, and goes by the ids. Moodle's form asks for the encoding.
        if table := read_table(text.encode(errors="replace").decode(), canvas.is_export):
            return canvas.read_export(*table)
        table = read_table(text, moodle.is_worksheet)
        if table and (roster := moodle.read_worksheet(*table)):
            return roster
        raise UserError("it is neither a Canvas gradebook export nor a Moodle grading worksheet")
    except UserError as error:
        raise UserError(
            f"cannot use {name}: {error}. Download it again. From Excel, save it as CSV UTF-8."
        ) from None


def named_column(roster: Roster, wanted: str | None) -> int | None:
    """The column of --column, by title or Canvas id. Without it, one that has no rival."""
    titles = {i: roster.header[i] for i in roster.maxima}
    if wanted:
        names = {i: (title, *re.split(r" \((\d+)\)$", title)) for i, title in titles.items()}
        found = [i for i in titles if wanted.strip() in names[i]]
        if len(found) != 1:
            raise UserError(f"--column {wanted!r} must name one of {_choices(roster)}.")
        return found[0]
    if len(titles) != 1:
        return None
    ((column, title),) = titles.items()
    has_grades = any(number(cells[column]) is not None for _, cells in roster.rows)
    is_taken = has_grades or any(letters(name) in letters(title) for name in assignments())
    return column if roster.platform == "Moodle" or not is_taken else None


def choose_columns(roster: Roster, notebooks: list[str], named: int | None) -> dict[str, int]:
    """Each notebook's column: the named one, or else the one that is titled after it."""
    if named is not None:
        if len(notebooks) != 1:
            raise UserError("say with --notebook which notebook it is for")
        if _is_for_another(roster.header[named], notebooks[0]):
            raise UserError(f"{roster.header[named]!r} is not the column for {notebooks[0]}")
        return {notebooks[0]: named}
    columns = {}
    for name in notebooks:
        titled = [i for i in roster.maxima if letters(name) in letters(roster.header[i])]
        found = [i for i in titled if not _is_for_another(roster.header[i], name)]
        if len(found) == 1:
            columns[name] = found[0]
    if not columns:
        raise UserError(f"choose with --column from {_choices(roster)}")
    return columns


def fill(
    roster: Roster, columns: dict[str, int], lines: list[Line], class_list: ClassList
) -> tuple[dict[str, bytes], list[str]]:
    """The uploads by name, and what to know of them.

    Canvas imports every cell, even an empty one, so columns share a file only if we fill the same
    rows in them.
    """
    if roster.platform == "Moodle":
        moodle.refuse_another_weeks(roster, min(columns), lines, class_list)
    by_rows: dict[tuple[int, ...], dict[int, dict[int, str]]] = defaultdict(dict)
    notes: list[str] = []
    for notebook, column in columns.items():
        own = [line for line in lines if line.notebook == notebook]
        values, remarks = _fill_column(roster, notebook, column, own, class_list)
        by_rows[tuple(values)][column] = values
        notes += remarks
    if left_out := sorted({line.notebook for line in lines if line.max_score} - columns.keys()):
        notes.append(f"not in this upload: {', '.join(left_out)}")
    uploads = {}
    for count, (rows, filled) in enumerate(by_rows.items(), 1):
        text = _table(roster, rows, filled)
        if re.search("[\udc80-\udcff]", text):
            notes.append("it is not in UTF-8, like the worksheet: choose its encoding on upload")
        name = f"{FILLED}-{count}.csv" if count > 1 else f"{FILLED}.csv"
        uploads[name] = text.encode(errors="surrogateescape")
    return uploads, notes


def _table(roster: Roster, rows: tuple[int, ...], filled: dict[int, dict[int, str]]) -> str:
    # Students write their names and Moodle's online text, and neither is read back on upload.
    texts = roster.kept - (roster.platform == "Moodle")  # its last column, of comments, is
    table = [roster.header, *roster.above]
    for index in rows:
        row = roster.rows[index][1]
        table.append([as_text(c) if i < texts and c != "-" else c for i, c in enumerate(row)])
        for column, values in filled.items():
            table[-1][column] = values[index]
    kept = sorted({*range(roster.kept), *filled})
    csv.writer(text := io.StringIO()).writerows([row[i] for i in kept] for row in table)
    return text.getvalue()


def _fill_column(
    roster: Roster, notebook: str, column: int, lines: list[Line], class_list: ClassList
) -> tuple[dict[int, str], list[str]]:
    """The value for each row that gets one, by the row's index, and remarks."""
    title, top = roster.header[column], number(roster.maxima[column])
    if not top:
        raise UserError(f"{title!r} has no points possible to scale the scores to")
    people = {s.name: person for person, some in class_list.people().items() for s in some}
    by_person = defaultdict(list)
    for line in lines:
        # What came from one Moodle assignment belongs in no other's worksheet.
        by_person[moodle.tied_account(line, class_list) or people[line.student]].append(line)
    lists, values = defaultdict(list), {}
    for index, (student, cells) in enumerate(roster.rows):
        found = by_person.pop(student.account, []) + by_person.pop(class_list.person(student), [])
        old, who = cells[column], " and ".join(line.student for line in found)
        if not found:
            lists["left out, since no submission matches"].append(student.full_name or cells[0])
        elif (score := one_persons_scores(found)[notebook]) is None:
            lists["left out, since they need attention"].append(who)
        elif student.account in roster.locked:
            lists["left out, since their grade cannot be changed"].append(who)
        elif old not in ("", "-") and number(old) is None:
            lists[f"left as {old!r}"].append(who)
        else:
            value = round(score / found[0].max_score * top, 2)
            if value > top and roster.platform == "Moodle":
                value = top
                lists["capped, since Moodle takes no more than the maximum"].append(who)
            elif value > top:
                lists["above the maximum"].append(f"{who} ({shown(value)})")
            values[index] = shown(value)
            if number(old) not in (None, value):
                lists["changed"].append(f"{who} ({old} to {shown(value)})")
    if unmatched := [line.student for lines in by_person.values() for line in lines]:
        lists["unmatched, since no single row has their id"] = unmatched
    head = f"filled in {len(values)} under {title!r}, from {notebook}, out of {shown(top)} points"
    return values, [head, *(f"{label}: {'; '.join(names)}" for label, names in lists.items())]


def _is_for_another(title: str, notebook: str) -> bool:
    """A title such as "05 Centering: derivations" is no column for the notebook of code."""
    named = [name for name in assignments() if letters(name) in letters(title)]
    is_code = not is_derivations(notebook)
    return (is_code and is_derivations(title)) or (bool(named) and notebook not in named)


def _choices(roster: Roster) -> str:
    titles = ", ".join(repr(roster.header[i]) for i in roster.maxima)
    return f"the roster's grade columns: {titles or 'it has none'}"
