"""A seeded log of a shop, whose clicks follow position and, if asked, the products' fields."""

from random import Random

from tests.support import START, search_and_clicks


def product(name, stars, brand):
    return {"id": name, "fields": {"stars": stars, "brand": brand}}


def shop_log(appeal, searches=800, result=product, queries=200, users=60):
    """`appeal` is from a product's stars and brand to its chance of a click, once it is seen."""
    random, events = Random(1), []
    for n in range(searches):
        shown = [(f"p{n}-{k}", random.uniform(1, 5), random.choice("ABCDE")) for k in range(8)]
        results = [result(*one) for one in shown]
        clicked = [
            results[rank - 1]["id"]
            for rank, (_, *fields) in enumerate(shown, 1)
            if random.random() < appeal(*fields) / rank**0.5
        ]
        events += search_and_clicks(
            f"s{n}",
            f"query {n % queries}",
            results,
            clicked or [results[0]["id"]],
            START + n * 60_000,
            **({"user": f"u{n % users}"} if users else {}),
        )
    return events


def by_stars(stars, brand):
    return 0.9 if stars > 4 else 0.1


def by_brand(stars, brand):
    return 0.9 if brand == "A" else 0.1


def by_position(stars, brand):
    return 0.4
