"""Which column of a click table has which role."""

from collections.abc import Mapping, Sequence

from intently.logs.files import FileError
from intently.logs.tables import column_key

# As `column_key` gives them, the likeliest first.
_USUAL = {
    "user": "userid user anonid uid username customerid visitorid visitor clientid userpseudoid",
    "session": "sessionid session sid visitid",
    "query": "query searchquery querytext userquery searchterm searchterms querystring q keyword"
    " keywords term search",
    "time": "timestamp datetime querytime searchtime time eventtime eventtimestamp ts createdat"
    " timestamputc timeutc timestampms timems searchedat clicktime clickedat",
    "date": "date day querydate searchdate eventdate",
    "search": "searchid requestid impressionid rankingid serpid queryid",
    "rank": "rank position itemrank resultrank clickrank resultposition clickposition pos",
    "url": "url clickurl clickedurl resulturl pageurl documenturl docurl link uri href",
    "result": "resultid docid documentid itemid productid objectid sku result doc document item",
    "title": "title resulttitle pagetitle documenttitle doctitle productname",
    "snippet": "snippet description summary abstract",
    "clicked": "clicked click isclicked isclick wasclicked hasclick eventtype event action",
    "dwell": "dwell dwelltime dwellseconds dwells dwelltimeseconds dwelltimes timeonpage dwellms"
    " dwelltimems",
}
USUAL_NAMES = {role: names.split() for role, names in _USUAL.items()}
_TOTALS = {
    "clicks",
    "impressions",
    "ctr",
    "clickcount",
    "numclicks",
    "totalclicks",
    "searches",
    "count",
}
_FAMILIAR = _TOTALS.union(*USUAL_NAMES.values())


def count_familiar(keys: Sequence[str], chosen: Mapping[str, str]) -> int:
    named = set(map(column_key, chosen.values()))
    return sum(key in _FAMILIAR or key in named for key in set(keys) if key)


def in_milliseconds(name: str) -> bool:
    return column_key(name).endswith(("ms", "millis", "milliseconds"))


def find_roles(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """`chosen` overrides the usual names, and an empty name there leaves a role out."""
    keys = list(map(column_key, header))
    columns = "Its columns are " + ", ".join(f"`{name[:40]}`" for name in header[:50] if name)
    roles: dict[str, int] = {}
    for role, name in chosen.items():
        if role not in USUAL_NAMES:
            raise FileError(f"--column: {role!r} is not one of the roles {', '.join(USUAL_NAMES)}")
        if name and name in header:
            roles[role] = header.index(name)
        elif column_key(name) and column_key(name) in keys:
            roles[role] = keys.index(column_key(name))
        elif name:
            raise FileError(f"--column: the table has no column {name!r}. {columns}")
    for role, names in USUAL_NAMES.items():
        free = [keys.index(n) for n in names if n in keys and keys.index(n) not in roles.values()]
        if free and role not in chosen:
            roles[role] = free[0]
    totals = [header[n] for n, key in enumerate(keys) if key in _TOTALS and n not in roles.values()]
    if totals and "clicked" not in {*roles, *chosen}:
        raise FileError(
            f"`{totals[0]}` makes this a report of totals, and Intently needs a log with a row for"
            " each click or each result shown. If it is one, name the column that says yes or no"
            " with --column clicked=NAME, or give --column clicked= where every row is a click"
        )
    has_results = "url" in roles or "result" in roles
    if "query" not in roles:
        raise FileError(f"no column holds the query. {columns}: name it with --column query=NAME")
    if not has_results and (
        len(roles) == 1 or roles.keys() & {"rank", "title", "clicked", "dwell"}
    ):
        raise FileError(
            f"no column holds the result. {columns}: name it with --column url=NAME or"
            " --column result=NAME"
        )
    return {role: roles[role] for role in USUAL_NAMES if role in roles}
