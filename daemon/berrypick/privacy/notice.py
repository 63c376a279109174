"""The summary of docs/privacy.md that the consent prompt and the welcome page both show."""

RECORDED_DATA = (
    "your searches on search engines, on YouTube, and on sites that you enable",
    "their results, related searches and AI answers' sources, and what was on screen",
    "the results and other links that you open there, and how long you stay",
    "the sites that you go on to from those (the site's name only, five steps at most)",
    "the lists that YouTube shows you, the videos that you play, and your subscriptions",
    "what Berrypick shows you, and your notes, corrections and preferences",
)
RECORDING_LIMITS = (
    "It records no other browsing, no private windows and no keystrokes, and uploads no history."
)
