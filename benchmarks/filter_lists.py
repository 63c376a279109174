"""CPU time of advice with large and hostile filter lists, as a ratio to advice without any.

python -m benchmarks.filter_lists
"""

from statistics import median
from time import process_time

from berrypick.durations import HOUR
from berrypick.filter_lists.parsing import parse_filter_list
from berrypick.store.database import open_database
from berrypick.store.filter_lists import replace_filter_list
from tests.ranking.lists import COMPOSTING, create_results
from tests.support import Searcher

SEARCH_COUNT = 200
HOST_PATTERNS = [f"*://*.spam{n}.example/*" for n in range(99_999)] + ["*://*.news.example/*"]
LISTS = {
    "none": [],
    "100,000 hosts": HOST_PATTERNS,
    "100,000 paths of a listed host": [f"*://soil.example/{n}user/*" for n in range(100_000)],
    "100,000 hosts, 2,000 expressions": [
        *HOST_PATTERNS,
        *(f"title/word{n}s?\\b/i\n/^https?:..([^/]+\\.)?farm{n}\\./" for n in range(1000)),
    ],
    "5,000 hostile expressions": [
        f"/(.*[a-z]+)+.{{{n % 40}}}(\\w?){{{n // 40}}}\\0/" for n in range(5000)
    ],
}


def measure_search(searcher, number):
    searcher.advance_clock(HOUR)
    results = create_results([(f"{url}/{number}", *text) for url, *text in COMPOSTING])
    start = process_time()
    searcher.search(f"compost bin {number}", results)
    return process_time() - start


def main():
    for name, lines in LISTS.items():
        searcher, baseline = Searcher(open_database(None)), Searcher(open_database(None))
        start = process_time()
        rules = parse_filter_list("\n".join(lines))
        if rules:
            replace_filter_list(searcher.db, name, rules, searcher.now)
        import_seconds = process_time() - start
        pairs = [
            (measure_search(baseline, number), measure_search(searcher, number))
            for number in range(SEARCH_COUNT)
        ]
        baseline_seconds, seconds = map(median, zip(*pairs, strict=True))
        print(
            f"{name:34} {sum(not rule.error for rule in rules):7} rules,",
            f"import {import_seconds:.2f} s, first search {1000 * pairs[0][1]:.0f} ms,",
            f"median {1000 * seconds:.2f} ms, ratio {seconds / baseline_seconds:.2f}",
        )


if __name__ == "__main__":
    main()
