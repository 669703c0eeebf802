"""A table's cell, as text or as JSON can hold it."""

import json
import math


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def plain_cell(value: object) -> object:
    """As JSON can hold it. A date becomes ISO text."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return list(map(plain_cell, value))
    if isinstance(value, dict):
        return {str(key): plain_cell(each) for key, each in value.items()}
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
