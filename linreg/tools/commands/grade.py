"""`linreg grade`: grade a whole class."""

import re
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from linreg.tools.errors import UserError, require
from linreg.tools.grading import canvas, moodle, upload
from linreg.tools.grading.adjustments import apply_adjustments, read_adjustments
from linreg.tools.grading.grade import UNKNOWN, notebook_called
from linreg.tools.grading.migration import OLD, migrate
from linreg.tools.grading.printing import print_results, shortened
from linreg.tools.grading.roster import Roster
from linreg.tools.grading.sample import write_sample_class
from linreg.tools.grading.spreadsheets import read_text
from linreg.tools.grading.store import STORE, Line, Store, open_store
from linreg.tools.grading.submissions import Submission, find_submissions
from linreg.tools.grading.whole_files import write_whole
from linreg.tools.grading.workers import Settings, grade_all, usable_cores
from linreg.tools.runner import confinement
from linreg.tools.runner.limits import Limits, add_limit_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "submissions",
        nargs="?",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder with a subfolder for each student, or a Canvas or Moodle download. "
        "Without it, the adjustments are applied and every output is made again",
    )
    add("--out", type=Path, metavar="DIR", required=True, help="the folder for the results")
    add("--notebook", metavar="NAME", help="grade only this one, such as 05 or 05-derivations")
    add("--roster", type=Path, metavar="FILE", help="a Canvas export or Moodle worksheet to fill")
    add("--column", metavar="TITLE", help="the roster's column to fill, by title or Canvas id")
    add_limit_arguments(parser)
    add("--jobs", type=int, default=usable_cores(), metavar="N", help="notebooks at a time")
    add("--unconfined", action="store_true", help="let students' code do all that you can do")
    add("--sample", action="store_true", help="first create SUBMISSIONS, with a made-up class")


def run(arguments: Namespace) -> int:
    require("grade", "jinja2", "tqdm")
    from linreg.tools.grading.outputs import write_outputs

    out, download = arguments.out, arguments.submissions
    limits = Limits(arguments.seconds, arguments.memory)
    only = notebook_called(arguments.notebook) if arguments.notebook else None
    _refuse_bad_options(arguments)
    if arguments.sample:
        write_sample_class(download)

    with open_store(out, migrate) as store:
        if (out / OLD).exists():
            print(f"{out / OLD} is no longer read. Enter grades in adjustments.csv.")
        adjustments, before = read_adjustments(out), store.lines()
        roster = _take_roster(arguments, only, store)
        submissions = find_submissions(download, out, store.class_list) if download else []
        if roster:
            moodle.refuse_groups(roster, list(store.class_list.students.values()))
        settings = Settings(limits, not arguments.unconfined, store.seed, only)
        graded = _grade(submissions, settings, arguments.jobs, store)
        apply_adjustments(adjustments, store)
        lines = store.lines()
        for line in [] if download else lines:
            store.outdated[line.notebook].add(line.student)
        print_results(before, lines, graded)

        notes: list[str] = []
        for path in _uploads(out):
            path.unlink()
            if not roster:
                print(f"{path} would be out of date, and is removed. --roster makes a new one.")
        try:
            if roster:
                notes = _fill_roster(roster, sorted(graded.keys() - {UNKNOWN}), lines, store)
        finally:
            write_outputs(store, lines, notes, out)
            print(f"Grades: {out / 'grades.csv'}\nReport: {out / 'report.html'}")
    return 0


def _take_roster(arguments: Namespace, only: str | None, store: Store) -> Roster | None:
    """A roster is kept until the next download, so that adjustments reach the upload too."""
    if arguments.roster:
        # The bytes of Excel's local encodings pass through: only ids and numbers matter.
        text = read_text(arguments.roster, "surrogateescape")
        store.settings["roster"] = {"name": str(arguments.roster), "text": text}
    elif arguments.submissions or not store.settings.get("roster"):
        store.settings["roster"] = None
        if arguments.column:
            raise UserError("--column needs --roster.")
        return None
    kept = store.settings["roster"]
    roster = upload.read_roster(kept["name"], kept["text"])
    if arguments.roster or arguments.column or only:
        column = upload.named_column(roster, arguments.column)
        kept |= {"notebook": only, "column": column, "lone": column and not arguments.column}
    store.class_list.enrolled |= {student.account: student for student, _ in roster.rows}
    return roster


def _fill_roster(roster: Roster, graded: list[str], lines: list[Line], store: Store) -> list[str]:
    kept, out = store.settings["roster"], store.path.parent
    if kept["column"] is not None and len(graded) == 1:
        kept["notebook"] = graded[0]
    kept["first"] = graded or kept.get("first", [])  # these go into the first upload
    stored = sorted({line.notebook for line in lines} - {UNKNOWN, *kept["first"]})
    notebooks = [kept["notebook"]] if kept["notebook"] else kept["first"] + stored
    try:
        columns = upload.choose_columns(roster, notebooks, kept["column"])
        earlier = store.settings.setdefault("Canvas columns", {})
        titles = canvas.column_titles(roster, columns) if roster.platform == "Canvas" else {}
        if titles and kept.get("lone"):
            canvas.refuse_another_weeks(titles, earlier)
        uploads, notes = upload.fill(roster, columns, lines, store.class_list)
        earlier |= titles
    except UserError as error:
        raise UserError(f"the grades are saved, but the roster is not filled: {error}.") from None
    for name, data in uploads.items():
        write_whole(out / name, data)
    paths = " and ".join(str(out / name) for name in uploads)
    print(f"To upload: {paths}, from {kept['name']}", *map(shortened, notes), sep="\n  ")
    return notes


def _uploads(out: Path) -> list[Path]:
    return [p for p in out.glob("*") if re.fullmatch(rf"{upload.FILLED}(-\d+)?\.csv", p.name)]


def _grade(
    submissions: list[Submission], settings: Settings, jobs: int, store: Store
) -> dict[str, set[str]]:
    """Grade them into the store, and return the students who got a new grade, by notebook."""
    from tqdm import tqdm

    graded, passed_over, has_scores, other_weeks = defaultdict(set), [], False, 0
    with closing(grade_all(submissions, settings, jobs)) as batch:
        quiet = not submissions
        progress = tqdm(batch, "Grading", len(submissions), False, unit=" students", disable=quiet)
        for submission, grades in progress:
            for name in submission.student, *submission.aliases:
                store.place_unknown(name, grades)
            for grade in grades:
                has_scores |= not grade.problem
                other_weeks += bool(grade.problem) and grade.handed_in == "untouched"
                if store.hand_in(grade, submission.aliases):
                    graded[grade.notebook].add(grade.student)
                else:
                    why = f" ({grade.problem})" if grade.problem else ""
                    passed_over.append(f"{grade.student}'s {grade.notebook}{why}")
    if settings.only and other_weeks > 1 and not has_scores:
        raise UserError(f"these files are other notebooks than {settings.only}. Check --notebook.")
    for grade in [old for old in store.grades(UNKNOWN) if old.student in graded.get(UNKNOWN, ())]:
        store.save(replace(grade, came_with=sorted(graded.keys() - {UNKNOWN})))
    if passed_over:
        print(f"No new work, so the earlier stays: {', '.join(sorted(passed_over)):.300}")
    return graded


def _refuse_bad_options(arguments: Namespace) -> None:
    out, download = arguments.out, arguments.submissions
    if arguments.jobs < 1:
        raise UserError("--jobs must be more than 0.")
    if arguments.roster and arguments.roster.resolve() in _uploads(out.resolve()):
        raise UserError(f"{arguments.roster} lacks some students. Give the platform's own file.")
    if not download:
        if arguments.sample or not ((out / STORE).exists() or (out / OLD).exists()):
            raise UserError(f"{out} holds no results yet. Name the submissions to grade.")
        return
    if out.resolve() == download.resolve() or out.is_file():
        raise UserError(f"--out needs a folder of its own, which {out} is not.")
    if arguments.unconfined:
        return
    if why := confinement.why_unavailable():
        raise UserError(
            f"students' code cannot be confined here: {why}. On Windows, grade inside WSL 2 (run "
            "`wsl --install`, then `wsl --update`). On macOS, use a Linux virtual machine. As a "
            "last resort, --unconfined lets their code read, change and send whatever you can."
        )
    for path in filter(None, [download, out, arguments.roster]):
        if confinement.can_read(path):
            raise UserError(f"{path} lies among Python's files, which notebooks can read. Move it.")
