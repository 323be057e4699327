"""What a study's answers add up to."""

from collections.abc import Sequence
from statistics import fmean, variance

from intently.evaluation.questionnaires import questions
from intently.evaluation.statistics import mean_of
from intently.records.studies import PHASES, Comparison, Figure, PersonReport, Phase

FEWEST_PEOPLE = 5
USEFULNESS = ("useful_speed", "useful_results", "useful_overall")
Score = tuple[Phase, tuple[str, ...]]  # the mean of those answers
_PAIRS: dict[str, tuple[Score, Score]] = {
    "Usefulness: after minus expected": (("after", USEFULNESS), ("before", USEFULNESS)),
    "Usefulness: after minus midway": (("after", USEFULNESS), ("midway", USEFULNESS)),
    "Results: after minus midway": (("after", ("quality",)), ("midway", ("quality",))),
    **{
        f"Results: Intently minus the usual engine ({phase})": (
            (phase, ("quality",)),
            (phase, ("usual_quality",)),
        )
        for phase in PHASES[1:]
    },
}


def _too_few(people: int) -> str:
    return f"too few people: {people} of the {FEWEST_PEOPLE} needed" * (people < FEWEST_PEOPLE)


def _points(person: PersonReport, phase: Phase, keys: Sequence[str]) -> list[int]:
    answers = person.answers.get(phase, {})
    return [int(answers[key]) for key in keys if key in answers]


def alpha(people: Sequence[PersonReport], phase: Phase) -> Figure:
    """Cronbach's, of the usefulness items."""
    rows = [row for person in people if (row := _points(person, phase, USEFULNESS))]
    if note := _too_few(len(rows)):
        return Figure(phase, len(rows), note=note)
    if not (spread := variance(map(sum, rows))):
        return Figure(phase, len(rows), note="undefined: everyone has the same total")
    items, own_spread = len(USEFULNESS), sum(map(variance, zip(*rows, strict=True)))
    return Figure(phase, len(rows), items / (items - 1) * (1 - own_spread / spread))


def _tested(name: str, differences: Sequence[float]) -> Comparison:
    if note := _too_few(len(differences)):
        return Comparison(name, len(differences), note=note)
    if max(differences) - min(differences) < 1e-9:
        note = f"no test: it is {differences[0]:+.2f} for everyone"
        return Comparison(name, len(differences), note=note)
    return Comparison(name, len(differences), mean_of(differences))


def comparisons(people: Sequence[PersonReport]) -> list[Comparison]:
    """Paired t-tests, each over the people who have both sides."""
    tests = []
    for name, (one, other) in _PAIRS.items():
        pairs = [(_points(person, *one), _points(person, *other)) for person in people]
        tests.append(_tested(name, [fmean(a) - fmean(b) for a, b in pairs if a and b]))
    distances = [p.use.rank_distance for p in people if p.use.rank_distance is not None]
    return [*tests, _tested("Rank distance: the engine's rank minus Intently's", distances)]


def means(people: Sequence[PersonReport], phase: Phase) -> list[Figure]:
    """Of each 7-point question."""
    figures = []
    for key, question in questions(phase).items():
        if question.ends:
            points = [point for person in people for point in _points(person, phase, [key])]
            note = _too_few(len(points))
            figures.append(
                Figure(question.text, len(points), None if note else fmean(points), note)
            )
    return figures
