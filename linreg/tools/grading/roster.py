"""What Canvas and Moodle have in common: a roster, and a download whose names say whose each is."""

from dataclasses import dataclass, field
from typing import NamedTuple

from linreg.tools.grading.students import Student


class Entry(NamedTuple):
    """What a name at the top of a download says."""

    student: Student
    own_name: str  # of the file, as the student gave it. Empty for a folder
    return_as: str = ""
    note: str = ""


@dataclass
class Roster:
    platform: str
    header: list[str]
    rows: list[tuple[Student, list[str]]]
    maxima: dict[int, str]  # by the index of each column that takes grades
    kept: int  # how many columns, from the left, an upload always has
    above: list[list[str]] = field(default_factory=list)  # rows between header and students
    locked: set[str] = field(default_factory=set)  # accounts whose grade cannot be changed
