"""Taking UBI records in as they happen."""

from collections.abc import Sequence

from msgspec import structs

from intently.errors import InputError
from intently.logs import ubi
from intently.records.replies import Receipt
from intently.service.installation import Installation
from intently.service.recording import Parsed, record_parsed


def record_ubi(home: Installation, sources: Sequence[object]) -> Receipt:
    records = list(map(_parsed, sources))
    receipt = record_parsed(home, records)
    return structs.replace(receipt, duplicates=receipt.duplicates - records.count(()))


def _parsed(source: object) -> Parsed:
    try:
        found = ubi.translate(source, is_live=True)
    except InputError as error:
        return error
    return () if isinstance(found, str) else found
