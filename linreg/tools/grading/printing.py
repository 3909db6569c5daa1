"""What a run of `linreg grade` prints about its results."""

import re

from linreg.tools.grading.grade import UNKNOWN
from linreg.tools.grading.spreadsheets import shown
from linreg.tools.grading.store import Line

MAX_LISTED = 10
WORTH_A_LOOK = re.compile("beside copies|may fail only here|has changed since")  # in a note


def print_results(before: list[Line], lines: list[Line], graded: dict[str, set[str]]) -> None:
    for notebook, students in sorted(graded.items()):
        own = [line for line in lines if line.notebook == notebook]
        new = [line for line in own if line.student in students]
        trouble = [line for line in new if line.score is None]
        kept = f", {len(own) - len(new)} kept from earlier runs" if own != new else ""
        print(
            f"{notebook}: {len(new) - len(trouble)} graded, {len(trouble)} needing attention{kept}"
        )
        listed = trouble + [n for n in new if n.score is not None and WORTH_A_LOOK.search(n.note)]
        for line in listed[:MAX_LISTED]:
            print(shortened(f"  {line.student}: {line.note}"))
        if listed[MAX_LISTED:]:
            print("  ... and more in the report")
        if trouble and notebook != UNKNOWN:
            print("  Leave one good copy and grade again, or give a score in adjustments.csv.")
        if any(" copies" in line.note for line in listed):
            print("  If such a name is a section's, grade that folder by itself.")
    now = {line[:2]: line.score for line in lines}
    changes = [
        f"{student}, {notebook}: {shown(was) or 'none'} to {shown(score) or 'none'}"
        for notebook, student, was, *_ in before
        if (score := now.get((notebook, student))) != was
    ]
    if changes:
        print("Changed since an earlier run:", *changes, sep="\n  ")


def shortened(line: str) -> str:
    return line if len(line) < 400 else f"{line[:360]} ... (the rest is in the report)"
