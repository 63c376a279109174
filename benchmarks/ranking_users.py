"""Simulated users with long histories, as sessions of a search log.

They issue habitual queries, with rewordings, typos and occasional changes of target; news queries
whose target changes every time; single revisits; and one-off queries whose lists may contain
previously clicked pages as distractors. Clicks never depend on the advised order.
"""

import csv
import random
from collections import defaultdict
from pathlib import Path

from berrypick.durations import DAY
from berrypick.intent import query as query_model
from tests.support import NEW_YEAR

SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "or", "el")]
HABIT_COUNT = 40
NEWS = ["headlines", "league scores", "share prices"]
HABIT_CHANGE_RATE = 0.02
RANDOM_CLICK_RATE = 0.1


def load_queries_by_subject():
    """Return the English queries of the project's corpus, by label and grouped by subject."""
    queries = defaultdict(lambda: defaultdict(list))
    with (Path(query_model.__file__).parent / "corpus.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["language"] == "en":
                queries[row["label"]][row["subject"]].append(row["query"])
    return {label: list(by_subject.values()) for label, by_subject in queries.items()}


class RefindingUser:
    """Generates the sessions of one user from `seed`.

    If `bare`, URLs are hosts only, titles and dwell are missing, and click positions are uniform.
    `reformulation_rate` is the fraction of habitual searches that differ from the usual query.
    """

    def __init__(self, seed, *, bare=False, reformulation_rate=0.4):
        self.name, self.bare, self.reformulation_rate = f"user-{seed}", bare, reformulation_rate
        self.random = random.Random(seed)
        self.subjects = load_queries_by_subject()
        self.unused = [query for queries in self.subjects["lookup"] for query in queries]
        self.random.shuffle(self.unused)
        self.habits = [self.generate_habit() for _ in range(HABIT_COUNT)]
        self.stories = {query: [] for query in NEWS}
        self.chosen = []

    def generate_word(self):
        return "".join(self.random.choices(SYLLABLES, k=3))

    def generate_query(self):
        return (
            self.unused.pop() if self.unused else f"{self.generate_word()} {self.generate_word()}"
        )

    def generate_page(self, topic, is_home_page=False):
        name = self.generate_word()
        path = "" if is_home_page or self.bare else f"{self.generate_word()}/{self.generate_word()}"
        return {"name": name, "path": path, "title": f"{topic} {self.generate_word()} | {name}"}

    def generate_habit(self):
        named = self.random.random() < 0.5
        usual = self.generate_page("Welcome", is_home_page=True) if named else None
        query = usual["name"] if named else self.generate_query()
        rivals = [self.generate_page(query) for _ in range(12)]
        return {"query": query, "usual": usual or self.generate_page(query), "rivals": rivals}

    def reformulate_query(self, query):
        words, cut = query.split(), self.random.randrange(1, max(2, len(query) - 1))
        variants = [
            query[:cut] + query[cut + 1 :],
            query[:cut] + self.random.choice("aeiourst") + query[cut:],
            query[: max(4, len(query) * 2 // 3)].strip(),
            f"{query} {self.random.choice(['online', 'site', 'login', 'uk', 'official'])}",
        ]
        if len(words) == 1:
            variants += [
                f"{query}.com",
                f"www.{query}.com",
                f"{self.generate_word()} {self.generate_word()}",
            ]
        else:
            variants += [" ".join(words[1:]), " ".join(self.random.sample(words, len(words)))]
            variants.append(f"{self.random.choice(words)} {self.generate_word()}")
        return self.random.choice(variants)

    def sample_index(self):
        if self.bare:
            return self.random.randrange(10)
        return self.random.choices(range(10), [1 / n**1.4 for n in range(1, 11)])[0]

    def build_result(self, rank, page):
        prefix = self.random.choice(["https://www."] * 4 + ["https://", "http://m."])
        if self.bare:
            return {"rank": rank, "url": f"{prefix}{page['name']}.com"}
        tracking = self.random.choice(["", "", f"?utm_source={self.generate_word()}"])
        url = f"{prefix}{page['name']}.com/{page['path']}{tracking}"
        return {"rank": rank, "url": url, "title": page["title"]}

    def generate_search(self, query, target, others=()):
        """Return an interaction that lists `target`, `others` and sometimes a past click."""
        others = [page for page in others if page is not target]
        if self.chosen and self.random.random() < 0.15:
            distractor = self.random.choice(self.chosen)[1]
            if distractor is not target and distractor not in others:
                others.insert(0, distractor)
        pages = (others + [self.generate_page(query) for _ in range(9 - len(others))])[:9]
        self.random.shuffle(pages)
        pages.insert(index := self.sample_index(), target)
        results = [self.build_result(rank, page) for rank, page in enumerate(pages, 1)]
        clicks = []
        if self.random.random() < RANDOM_CLICK_RATE:
            index = self.sample_index()
        if self.random.random() < 0.9:
            dwell = None if self.bare else round(self.random.lognormvariate(3.6, 1.1), 1)
            clicks.append({"rank": index + 1, "url": results[index]["url"], "dwell": dwell})
            self.chosen.append((query, pages[index]))
        return {"query": query, "results": results, "clicks": clicks}

    def generate_habitual_search(self):
        (habit,) = self.random.choices(self.habits, [1 / n for n in range(1, HABIT_COUNT + 1)])
        if self.random.random() < HABIT_CHANGE_RATE:
            habit["usual"], habit["rivals"][0] = habit["rivals"][0], habit["usual"]
        query, rivals = habit["query"], habit["rivals"]
        if self.random.random() < self.reformulation_rate:
            return self.generate_search(
                self.reformulate_query(query), habit["usual"], self.random.sample(rivals, 4)
            )
        return self.generate_search(
            query, habit["usual"], rivals[:1] + self.random.sample(rivals[1:], 7)
        )

    def generate_interactions(self):
        draw = self.random.random()
        if draw < 0.4:
            return [
                self.generate_habitual_search() for _ in range(self.random.choice([1, 1, 1, 2]))
            ]
        if draw < 0.46:
            query = self.random.choice(NEWS)
            self.stories[query].append(self.generate_page(query))
            return [self.generate_search(query, self.stories[query][-1], self.stories[query][-4:])]
        if draw < 0.53 and self.chosen:
            query, page = self.random.choice(self.chosen)
            return [self.generate_search(self.reformulate_query(query), page)]
        if draw < 0.9:
            query = self.generate_query()
            return [self.generate_search(query, self.generate_page(query))]
        steps, opened = [], []
        subject = self.random.choice(self.subjects["exploratory"])
        for query in self.random.choices(subject, k=self.random.randint(2, 5)):
            # Pages opened in this session reappear as distractors.
            steps.append(self.generate_search(query, self.generate_page(query), opened[-2:]))
            opened += [self.chosen[-1][1]] if steps[-1]["clicks"] else []
        return steps

    def generate_sessions(self, session_count):
        start = NEW_YEAR
        for number in range(session_count):
            start += 3600 + round(self.random.expovariate(5 / DAY))
            yield {
                "id": f"{self.name}-{number}",
                "user": self.name,
                "start": start,
                "site": self.random.choice(["google", "google", "google", "duckduckgo"]),
                "interactions": self.generate_interactions(),
            }
