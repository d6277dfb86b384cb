"""Dates, instants and durations, one at a time."""

import datetime as dt
import math
import re
from collections.abc import Sequence

from ._nodes import NA_REAL, NoCounterpart, Node, strings, texts_of

NAIVE = "GMT"
"""R has no time without a zone. This one keeps the clock's reading, and is otherwise seldom used."""
UNIT_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_EPOCH = dt.datetime(1970, 1, 1)
_MICROSECOND = dt.timedelta(microseconds=1)


def date_attributes() -> dict[str, Node]:
    return {"class": strings(["Date"])}


def instant_attributes(zone: str) -> dict[str, Node]:
    return {"class": strings(["POSIXct", "POSIXt"]), "tzone": strings([zone])}


def duration_attributes() -> dict[str, Node]:
    return {"class": strings(["difftime"]), "units": strings(["secs"])}


def too_fine() -> OverflowError:
    return OverflowError("R's times are doubles, which cannot hold this one exactly: round it to microseconds or more")


def zone_name(zone: dt.tzinfo | None) -> str:
    if zone is None:
        return NAIVE
    # zoneinfo has the first, and pytz the second.
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if name:
        return "UTC" if name == NAIVE else str(name)
    offset = zone.utcoffset(None)
    if offset is None or offset.seconds % 60:
        raise ValueError(f"R has no name for the time zone {zone!r}: use zoneinfo.ZoneInfo")
    return offset_name(int(offset.total_seconds()) // 60)


def offset_name(minutes_east: int) -> str:
    """POSIX's spelling, whose sign counts westward."""
    hours, minutes = divmod(abs(minutes_east), 60)
    east, west = "+-" if minutes_east > 0 else "-+"
    return f"<{east}{hours:02}{minutes:02}>{west}{hours}:{minutes:02}" if minutes_east else "UTC"


def zone_of(attributes: dict[str, Node]) -> dt.tzinfo | None:
    """An instant in R's local time comes in UTC."""
    name = next(iter(texts_of(attributes, "tzone")), None) or "UTC"
    if name in (NAIVE, "UTC"):
        return None if name == NAIVE else dt.UTC
    if offset := re.fullmatch(r"<([-+]\d\d)(\d\d)>[-+][\d:]+", name):
        minutes = abs(int(offset[1])) * 60 + int(offset[2])
        return dt.timezone(dt.timedelta(minutes=-minutes if offset[1][0] == "-" else minutes))
    import zoneinfo

    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError):
        raise NoCounterpart from None


def _microseconds(seconds: float) -> int:
    whole = math.floor(seconds)
    return whole * 10**6 + round((seconds - whole) * 1e6)


def _seconds(value: dt.datetime | dt.timedelta | None) -> float:
    if value is None:
        return NA_REAL
    if getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0):
        raise too_fine()
    if isinstance(value, dt.datetime):
        value = value - (_EPOCH if value.tzinfo is None else _EPOCH.replace(tzinfo=dt.UTC))
    count = value // _MICROSECOND
    if _microseconds(count / 10**6) != count:
        raise too_fine()
    return count / 10**6


def encode_dates(values: Sequence[dt.date | None]) -> Node:
    first = _EPOCH.toordinal()
    return ("double", [NA_REAL if day is None else day.toordinal() - first for day in values], date_attributes())


def encode_instants(values: Sequence[dt.datetime | None]) -> Node:
    zones = {zone_name(value.tzinfo) for value in values if value is not None}
    if len(zones) > 1 and NAIVE in zones:
        raise ValueError("one vector cannot hold times both with and without a zone")
    zone = zones.pop() if len(zones) == 1 else "UTC"
    return ("double", [_seconds(value) for value in values], instant_attributes(zone))


def encode_durations(values: Sequence[dt.timedelta | None]) -> Node:
    return ("double", [_seconds(value) for value in values], duration_attributes())


def decode(number: float, attributes: dict[str, Node]) -> dt.date | dt.timedelta | None:
    """One element of a `Date`, `POSIXct` or `difftime`."""
    classes = texts_of(attributes, "class")
    if math.isnan(number):
        return None
    try:
        if "Date" in classes:
            return _EPOCH.date() + dt.timedelta(days=math.floor(number))
        if "difftime" in classes:
            return _microseconds(number * UNIT_SECONDS[texts_of(attributes, "units")[0]]) * _MICROSECOND
        instant, zone = _EPOCH + _microseconds(number) * _MICROSECOND, zone_of(attributes)
        return instant if zone is None else instant.replace(tzinfo=dt.UTC).astimezone(zone)
    except (OverflowError, LookupError):
        raise NoCounterpart from None
