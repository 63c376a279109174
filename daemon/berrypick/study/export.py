"""Seals a participant's reviewed data as a bundle."""

from hashlib import sha256

from berrypick import __version__
from berrypick.assets import SHARED_DIRECTORY
from berrypick.config.home import Home
from berrypick.config.sites import load_site_rules
from berrypick.errors import BerrypickError
from berrypick.intent.user_model import UserModel, load_user_parameters
from berrypick.study.bundle import FORMAT_VERSION, BundleHeader, encrypt_bundle
from berrypick.study.contents import derive_contents
from berrypick.study.enrolment import edit_enrolment
from berrypick.study.review import Review
from berrypick.tasks.model import VIDEO_SITE


def _hash_site_rules(home: Home, sites: tuple[str, ...]) -> dict[str, str]:
    """Map each of `sites` to a digest of its effective rules, including user overrides."""
    rules = {site.id: repr(site) for site in load_site_rules(home)}
    rules[VIDEO_SITE] = (SHARED_DIRECTORY / "youtube.json").read_text(encoding="utf-8")
    return {site: sha256(rules.get(site, "").encode()).hexdigest()[:12] for site in sites}


def _build_header(home: Home, review: Review, bundle_number: int, now: float) -> BundleHeader:
    enrolment = review.enrolment
    study, end = enrolment.study, min(enrolment.end, review.state.at)
    return BundleHeader(
        FORMAT_VERSION,
        participant=enrolment.pseudonym,
        bundle=bundle_number,
        study=study.id,
        title=study.title,
        study_version=str(study.version),
        study_digest=study.digest,
        text=study.text,
        design=study.design,
        all_conditions=[condition.id for condition in study.conditions],
        conditions=[condition.id for condition in enrolment.conditions],
        berrypick=__version__,
        model=UserModel(load_user_parameters(None)).version,
        site_rules=_hash_site_rules(home, study.sites),
        consented_at=enrolment.consented_at,
        ended_at=end,
        withdrawn=enrolment.withdrawn_at is not None,
        exported_at=now,
        paused_seconds=sum(max(0, min(p.end, end) - p.start) for p in enrolment.pauses),
        left_out=len(review.selection.omissions),
        clock_jumps=review.clock_jump_count,
        collect=list(study.collect),
    )


def build_bundle(home: Home, reviewed_digest: str, now: float) -> bytes:
    """Seal the open review, provided that `Review.compute_digest` still gives `reviewed_digest`."""
    review = Review(home)
    if review.compute_digest() != reviewed_digest:
        raise BerrypickError(
            "The data changed after it was shown to you, so nothing was saved. Review it again."
        )
    study = review.enrolment.study
    with derive_contents(review) as contents, edit_enrolment(home) as enrolment:
        enrolment.bundles += 1
        enrolment.saved_at = now
        header = _build_header(home, review, enrolment.bundles, now)
        tables = ((name, contents.get_shared_rows(name)) for name in study.tables)
        return encrypt_bundle(header, tables, study.public_key)
