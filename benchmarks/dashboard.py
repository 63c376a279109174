"""Times each dashboard page over HTTP."""

import sys
from statistics import median
from urllib.parse import urlencode

from benchmarks.histories import SearchGenerator
from benchmarks.interfaces import time_call
from tests.dashboard.http_client import create_session
from tests.support import query_database


def list_page_paths(home):
    """Return the dashboard paths to time, by label."""

    def encode_largest_task(column):
        query = f"select min(task_id) as id from derived_pages group by {column} order by count(*)"
        return urlencode(query_database(home, f"{query} desc limit 1")[0])

    longest_task = encode_largest_task("task_id")
    words = SearchGenerator(1).words
    middle_day = query_database(
        home, "select date(avg(started_at), 'unixepoch') as day from derived_tasks"
    )[0]
    return {
        "Tasks": "tasks",
        "Tasks of one intent, long ago": f"tasks?intent=unsure&{urlencode(middle_day)}",
        "The longest task": f"task?{longest_task}",
        "A task of the longest thread": f"task?{encode_largest_task('thread_id')}",
        "Search: the commonest word": f"search?text={words[0]}",
        "Search: the same, in results": f"search?text={words[0]}&kind=listed",
        "Search: three common beginnings, in results": "search?text=con+pro+exa&kind=listed",
        "Search: a rare word": f"search?text={words[-1]}",
        "YouTube": "youtube",
        "Did it help?": "effect",
        "Sites": "sites",
        "Settings": "settings",
        "Forget": "forget",
        "Preview of deleting a task": f"forget?{longest_task.replace('id=', 'task=')}",
        "Preview of forgetting an hour": "forget?hours=1",
        "Preview of forgetting a word": f"forget?text={words[-1]}",
    }


def measure_pages(home):
    """Return the page latencies. A preview grows with its matches, so it has its own row."""

    def fetch_page(path):
        with visitor.fetch(path) as response:
            assert response.status == 200, path
            response.read()

    first_load_ms = time_call(create_session, home)
    visitor = create_session(home)
    times = {
        name: median(time_call(fetch_page, path) for _ in range(5))
        for name, path in list_page_paths(home).items()
    }
    preview = times.pop("Preview of forgetting a word")
    slowest = max(times, key=times.get)
    print(f"The slowest dashboard page: {slowest}", file=sys.stderr)
    return {
        "Dashboard, first opening": f"{first_load_ms / 1000:.2f} s",
        f"Dashboard, median / slowest of {len(times)} pages": (
            f"{median(times.values()):.0f} / {times[slowest]:.0f} ms"
        ),
        "Preview of forgetting a word": f"{preview / 1000:.2f} s",
    }
