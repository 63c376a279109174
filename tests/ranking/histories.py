"""Seeded search logs with overlapping queries and URLs, and many equal timestamps."""

from random import Random

from tests.support import NEW_YEAR

QUERIES = [
    "tide table",
    "harbour tide table",
    "harbour ferry",
    "ferry times",
    "compost worms",
    "how does composting work",
    "worm farm smell",
    "clinic",
]
URLS = [f"https://host{number % 7}.example/page{number}" for number in range(14)]


def generate_lines(seed, site, line_count):
    """Lines for `site`. Calls with other seeds use the same hours, so their tasks interleave."""
    random = Random(f"{seed} {site}")
    return [
        {
            "id": f"{site} {index}",
            "user": "u",
            "site": site,
            "start": NEW_YEAR + index // 4 * 7200 + random.randrange(6) * 60,
            "interactions": [generate_interaction(random)],
        }
        for index in range(line_count)
    ]


def generate_interaction(random):
    query_index = random.randrange(len(QUERIES))
    urls = random.sample(URLS, 10)
    results = [
        {"rank": rank, "url": url, "title": f"{QUERIES[URLS.index(url) % len(QUERIES)]} {url[-2:]}"}
        for rank, url in enumerate(urls, 1)
    ]
    usual_urls = URLS[query_index : query_index + 2]
    clicked = [r for r in results if random.random() < (0.8 if r["url"] in usual_urls else 0.08)]
    clicks = [{"rank": r["rank"], "t": 5, "dwell": random.choice([3, 40, 40])} for r in clicked]
    return {"t": 0, "query": QUERIES[query_index], "results": results, "clicks": clicks}
