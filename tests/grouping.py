"""Teaching goals with the sample corpus, and reading them back."""

from tests.support import sample_results, search_and_clicks


def ids_of(word, *wanted):
    return [r["id"] for r in sample_results(word) if r["id"].split("-")[1] in wanted]


def meanings(goals):
    """What each goal holds, such as `cat` or `car+console`."""
    return ["+".join(sorted({key.split("-")[1] for key in goal.results})) for goal in goals]


def teach(intently, query, sessions, results=None, **about):
    """Learn from one search for each list of clicks, each by another person."""
    results = results or sample_results(query)
    events = [
        event
        for n, clicks in enumerate(sessions)
        for event in search_and_clicks(f"s{n}", query, results, clicks, **about)
    ]
    assert intently.record(events).rejected == []
    intently.learn()


def titled(*titles):
    return [{"id": str(n), "title": title} for n, title in enumerate(titles)]
