"""How one browser likes to search. They are kept in a cookie, so they need no account."""

import re
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

from litestar import Response, get, post
from litestar.params import FromQuery, RawBody
from msgspec import Struct, structs

from intently.errors import InputError
from intently.records.sources import Language, Region, SafeSearch
from intently.web.forms import form_of, options_as
from intently.web.redirects import go_to, local_path
from intently.web.rendering import render
from intently.web.site import AnyRequest
from intently.web.visitors import set_cookie

COOKIE = "intently-preferences"
LANGUAGES = {
    "ar": "العربية",
    "cs": "Čeština",
    "da": "Dansk",
    "de": "Deutsch",
    "el": "Ελληνικά",
    "en": "English",
    "es": "Español",
    "fa": "فارسی",
    "fi": "Suomi",
    "fr": "Français",
    "he": "עברית",
    "hi": "हिन्दी",
    "hu": "Magyar",
    "id": "Indonesia",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "nl": "Nederlands",
    "pl": "Polski",
    "pt": "Português",
    "ro": "Română",
    "ru": "Русский",
    "sv": "Svenska",
    "th": "ไทย",
    "tr": "Türkçe",
    "uk": "Українська",
    "vi": "Tiếng Việt",
    "zh": "中文",
}


class Preferences(Struct, frozen=True):
    language: Language = ""  # empty for the browser's
    region: Region = ""
    safe: SafeSearch = "moderate"
    new_window: bool = False


def preferences_of(request: AnyRequest) -> Preferences:
    with suppress(InputError):
        return options_as(dict(parse_qsl(request.cookies.get(COOKIE, ""))), Preferences)
    return Preferences()


def browser_language(request: AnyRequest) -> str:
    first = re.match(r"[a-z]{2,3}\b", request.headers.get("accept-language", "").lower())
    return first[0] if first else ""


@get("/preferences", sync_to_thread=True)
def preferences_page(request: AnyRequest, back: FromQuery[str] = "/") -> Response[str]:
    return render(
        request,
        "preferences.html",
        here=local_path(back),
        chosen=preferences_of(request),
        languages=LANGUAGES,
    )


@post("/preferences", sync_to_thread=True)
def save_preferences(request: AnyRequest, body: RawBody) -> Response[str]:
    form = form_of(request, body)
    chosen = options_as(form, Preferences)
    response = go_to(form.get("back", ""))
    set_cookie(request, response, COOKIE, urlencode(structs.asdict(chosen)))
    return response
