"""The pages of user studies: a participant's own, the questionnaires, and the admin's report."""

from io import BytesIO
from typing import Any, Literal

from litestar import Response, get, post
from litestar.params import FromQuery, RawBody
from msgspec import Struct

from intently.evaluation import questionnaires
from intently.records.days import date_of
from intently.records.studies import PHASES, Phase
from intently.service.studies import Studies
from intently.service.study_report import study_report, write_people
from intently.web import proxy
from intently.web.dashboard_pages import refuse_all_but_admins
from intently.web.downloads import as_csv
from intently.web.forms import form_of, options_as
from intently.web.redirects import go_to
from intently.web.rendering import render
from intently.web.site import AnyRequest, site_of
from intently.web.visitors import visitor_of

_DONE = {
    "answered": "Thank you. Your answers are saved.",
    "withdrawn": "You have left the study, and your answers are deleted.",
}


class Decision(Struct, frozen=True):
    study: str
    action: Literal["consent", "decline"]


class Sheet(Struct, frozen=True):
    study: str
    phase: Phase


@get("/study", sync_to_thread=True)
def own_page(request: AnyRequest, done: FromQuery[str] = "") -> Response[str]:
    visitor = visitor_of(request)
    if visitor.account is None:
        return go_to("/login?back=/study")
    parts = visitor.browsing.studies.parts()
    return render(
        request, "study.html", here="/study", parts=parts, date_of=date_of, done=_DONE.get(done)
    )


@post("/study", sync_to_thread=True)
def decide(request: AnyRequest, body: RawBody) -> Response[str]:
    decision = options_as(form_of(request, body), Decision)
    site, studies = site_of(request), visitor_of(request).browsing.studies
    if decision.action == "consent":
        studies.consent(decision.study)
        return go_to("/study")
    site.erasure_limit.count(proxy.client_address(request))
    if not studies.decline(decision.study):
        return go_to("/study")
    site.finisher.finish_soon()
    return go_to("/study?done=withdrawn")


def _questionnaire(request: AnyRequest, sheet: Sheet, **values: Any) -> Response[str]:
    return render(
        request,
        "questionnaire.html",
        here="/study",
        sheet=sheet,
        questionnaires=questionnaires,
        **{"form": {}, "problems": {}, **values},
    )


@get("/study/questions", sync_to_thread=True)
def questions_page(request: AnyRequest, study: FromQuery[str] = "") -> Response[str]:
    due = {part.study.name: part.prompt for part in visitor_of(request).browsing.studies.parts()}
    for phase in PHASES:
        if due.get(study) == phase:
            return _questionnaire(request, Sheet(study, phase))
    return go_to("/study")


@post("/study/questions", sync_to_thread=True)
def answer(request: AnyRequest, body: RawBody) -> Response[str]:
    form = form_of(request, body)
    sheet = options_as(form, Sheet)
    try:
        visitor_of(request).browsing.studies.answer(sheet.study, sheet.phase, form)
    except questionnaires.IncompleteError as error:
        return _questionnaire(
            request, sheet, status=400, message=str(error), form=form, problems=error.problems
        )
    return go_to("/study?done=answered")


@get("/studies", sync_to_thread=True)
def report_page(
    request: AnyRequest, name: FromQuery[str] = "", csv: FromQuery[bool] = False
) -> Response[str]:
    if refusal := refuse_all_but_admins(request):
        return refusal
    home = site_of(request).home
    names = [study.name for study, _ in Studies(home).every()]
    report = study_report(home, name or names[-1]) if name or names else None
    if report and csv:
        write_people(table := BytesIO(), report)
        return as_csv("study", table.getvalue())
    return render(request, "studies.html", here="/studies", names=names, report=report)


HANDLERS = (own_page, decide, questions_page, answer, report_page)
