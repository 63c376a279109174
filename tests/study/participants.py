"""Simulated participants that drive a study's real engine and prompts on a simulated clock."""

import gzip
import random
from datetime import date

import pyrage
from msgspec.structs import replace

from berrypick.config.home import Home
from berrypick.durations import DAY
from berrypick.protocol.capture import ListShown
from berrypick.protocol.settings import Settings
from berrypick.study import enrolment, study_file
from berrypick.study.bundle import read_key
from berrypick.study.export import build_bundle
from berrypick.study.participation import Participation
from berrypick.study.prompts import Prompter, apply_response
from berrypick.study.review import Review, start_review
from tests.support import NEW_YEAR, make_search_events, make_visit_events

SUBJECTS = "moss tides kilns owls bread comets violins glaciers looms bees canals maps".split()  # noqa: SIM905


class StudyFixture:
    """A researcher's directory. `changes` override fields of the study that `study new` writes."""

    def __init__(self, directory, template="basic", **changes):
        self.directory = directory
        self.file, self.key = study_file.create_study(directory, template, date.today())
        self.study = replace(study_file.read_study(self.file), **changes)
        self.merged = directory / "merged.db"

    def enrol_participant(self, code="1", now=NEW_YEAR, home=None):
        return Participant(home or Home(self.directory / f"home-{code}"), self.study, code, now)

    def read_bundle_text(self, bundle):
        """Return the decrypted and decompressed text of `bundle`."""
        return gzip.decompress(pyrage.decrypt(bundle.read_bytes(), [read_key(self.key)])).decode()


class Participant:
    def __init__(self, home, study, code, now):
        self.home, self.now, self._seq = home, now, 0
        self.pseudonym = enrolment.join_study(home, study, code, now).pseudonym
        self.participation = Participation(home, Settings())

    def reload_study(self):
        self.participation.close()
        self.participation = Participation(self.home, Settings())

    def edit_enrolment(self, edit):
        self.now += 1
        with enrolment.edit_enrolment(self.home) as current:
            edit(current, self.now)
        self.reload_study()

    def send_events(self, *events):
        """Handle and commit `events`, and return the messages for the page."""
        messages = []
        for event in events:
            self._seq += 1
            event.seq = self._seq
            messages += self.participation.handle_event(event, "browser") or []
        self.participation.prepare_commit("browser", self._seq)()
        self.participation.engine.task_cache.evict_oldest()
        return messages

    def search(self, query, click=None, dwell=60, results=None, site="google"):
        """Return the page id and the advice. `click` is a displayed position, from 1."""
        self.now += 5
        opened, list_event = make_search_events(query, self.now, results, site)
        advice = next(
            (e for e in self.send_events(opened, list_event) if hasattr(e, "order")), None
        )
        order = advice.order if advice else [result.rank for result in list_event.results]
        self.send_events(ListShown(at=self.now, page=opened.page, outcome="applied", order=order))
        if click:
            result = list_event.results[order[click - 1] - 1]
            self.send_events(*make_visit_events(opened.page, result, self.now + 3, dwell))
            self.now += 3 + dwell
        return opened.page, advice

    @property
    def condition(self):
        return self.participation.enrolment.get_period_at(self.now).condition.id

    def get_due_prompt(self, page="none", site="google"):
        return Prompter(self.participation, self.now).get_due_prompt(page, site)

    def answer_prompt(self, value=None, page="none", site="google"):
        """Respond to the due prompt with `value`, and return the prompt."""
        self.now += 1
        due = self.get_due_prompt(page, site)
        apply_response(self.home, due, value, self.now)
        if not due.answer:
            self.reload_study()
        return due.prompt

    def write_bundle(self, name="bundle.age"):
        path = self.home.root / name
        start_review(self.home, self.now)
        path.write_bytes(build_bundle(self.home, Review(self.home).compute_digest(), self.now))
        return path


def simulate_cohort(lab, participant_count, lift, seed, day_count=2, searches_per_day=4):
    """Return one bundle per participant. Conditions after the first add `lift` to satisfaction."""
    rng, bundles = random.Random(seed), []
    for code in range(1, participant_count + 1):
        participant, baseline_score = lab.enrol_participant(str(code)), rng.gauss(2.7, 0.4)
        for day in range(day_count):
            for n, subject in enumerate(rng.sample(SUBJECTS, searches_per_day)):
                participant.now = NEW_YEAR + day * DAY + n * 3 * 3600
                page, _ = participant.search(subject, rng.randint(1, 5), rng.uniform(5, 90))
                treated = participant.condition != lab.study.conditions[0].id
                score = round(baseline_score + lift * treated + rng.gauss(0, 0.6))
                participant.answer_prompt(rng.choice(["lookup", "exploratory"]), page)
                participant.answer_prompt(str(min(5, max(1, score))), page)
        bundles.append(participant.write_bundle())
        participant.participation.close()
    return bundles
