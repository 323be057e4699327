"""Images as results. Their words are their captions and file names."""

import re
from urllib.parse import unquote

from msgspec import structs

from intently.records.events import Result
from intently.records.pages import address_in

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_NOISE = re.compile(
    r"(?i)img|image|dscn?|photo|thumb|thumbnail|jpe?g|png|gif|webp|svg|.*\d.*|.{25,}"
)


def file_words(image: str) -> str:
    """`/a/640px-Black_jaguarCub.jpg?w=2` has the words `Black jaguar Cub`."""
    if image[:5].lower() == "data:":
        return ""
    name = unquote(re.split("[?#]", image, maxsplit=1)[0].rpartition("/")[2])[:200]
    words = re.findall(r"[^\s_.,+()~=@-]+", _CAMEL_HUMP.sub(" ", name.rpartition(".")[0] or name))
    words = [re.sub(r"(?<=^[^\W\d]{3})([^\W\d]*)\d+\Z", r"\1", word) for word in words]  # cat02
    return " ".join(word for word in words if not _NOISE.fullmatch(word))


def image_result(result: Result) -> Result:
    """For a result that has the field `image`."""
    image = address_in(result.fields, "image")
    words, thumbnail = file_words(image), address_in(result.fields, "thumbnail") or image
    return structs.replace(
        result,
        title=result.title or words,
        snippet=" · ".join(filter(None, [words, result.snippet])),
        fields={**(result.fields or {}), "image": image, "thumbnail": thumbnail},
    )
