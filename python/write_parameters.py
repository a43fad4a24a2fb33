"""Writes the package's parameters.py from the library's tables. The build runs it."""

import importlib
import sys
from pathlib import Path

Row = tuple[str, str, str]
"""A parameter's name, type hint and help."""

OPENING = '''"""The keyword parameters of each algorithm. None stands for the default."""

from typing import Literal, TypedDict
'''


def typed_dict(title: str, rows: list[Row]) -> str:
    lines = [f"class {title}Parameters(TypedDict, total=False):", '    """Keyword parameters:', ""]
    lines += [f"    {name} ({hint}): {text}." for name, hint, text in rows]
    lines += ['    """', ""]
    lines += [f"    {name}: {hint} | None" for name, hint, _ in rows]
    return "\n".join(lines) + "\n"


tables: dict[str, list[Row]] = importlib.import_module("_core").parameter_tables
classes = [typed_dict(title, rows) for title, rows in tables.items()]
Path(sys.argv[1]).write_text("\n\n".join([OPENING, *classes]), encoding="utf-8")
