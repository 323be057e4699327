"""People who search and click, at times that the tests choose."""

from itertools import count

from tests.support import START, sample_results, search_and_clicks

MINUTE, DAY = 60_000, 86_400_000
SOON = START + 5 * MINUTE
PROGRAMMING = "Computers/Programming"
PYTHON = sample_results("python")
# The island comes first, and the language last.
JAVA = [
    page | {"url": f"https://www.{meaning}.example/{page['id']}"}
    for meaning in ("island", "coffee", "language")
    for page in sample_results("java")
    if meaning in page["id"]
]
ENGINE_ORDER = [page["id"] for page in JAVA]
CODE = ["python-language-1", "python-language-5", "python-language-6"]
TRAVEL = [
    {"id": f"trip-{n}", "title": title, "snippet": snippet}
    for n, (title, snippet) in enumerate(
        [
            ("Travelling across Indonesia", "A two week trip by train and ferry between islands."),
            ("The best time to visit Bali", "Plan a trip to the island: dry season and temples."),
            ("Hiking volcanoes in Sumatra", "A travel guide to sunrise treks in Indonesia."),
        ]
    )
]
_numbers = count()


def tell(intently, *events):
    assert intently.record(events).rejected == []


def event(kind, time=START, **fields):
    return {"type": kind, "id": f"e{next(_numbers):06}", "time": time, **fields}


def searches(intently, query, results, clicked=(), time=START, user="ann"):
    name = f"s{next(_numbers):06}"
    tell(intently, *search_and_clicks(name, query, results, clicked, time, user=user))
    return name


def reads_code(intently, time=START, user="ann"):
    return searches(intently, "python", PYTHON, CODE, time, user)


def reads_travel(intently, time=START, user="ann"):
    return searches(intently, "holiday", TRAVEL, [page["id"] for page in TRAVEL], time, user)


def edits(intently, action, time=START + MINUTE, user="ann", **fields):
    tell(intently, event("edit", time, user=user, action=action, **fields))


def java(intently, user="ann", time=SOON, query="java", results=JAVA, **options):
    return intently.rank(results, query=query, user=user, time=time, record=False, **options)


def ids(reply):
    return [result.id for result in reply.results]


def meanings(reply):
    return [key.split("-")[1] for key in ids(reply)]


def reasons(reply, key):
    return [why.text for result in reply.results if result.id == key for why in result.why]


def topics(intently, user="ann", time=SOON):
    found, waiting = {}, list(intently.profile(user, time=time).topics)
    for topic in waiting:
        found[topic.path] = topic
        waiting += topic.children
    return found
