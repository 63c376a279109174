"""A page that has not opened yet, for decisions that must leave no trace."""

from dataclasses import replace

from berrypick.activity_periods import apply_activity
from berrypick.protocol.capture import PageOpened
from berrypick.tasks.model import Page
from berrypick.tasks.segmentation import assign_task
from berrypick.tasks.site_task_cache import SiteTask, SiteTaskCache
from berrypick.tasks.task_cache import TaskCache


def create_draft_page(
    task_cache: TaskCache, site_cache: SiteTaskCache, opened: PageOpened, since: float
) -> Page:
    """Return the site page that `opened` would create, in a copy of its task. It is not cached."""
    assignment = assign_task(site_cache, opened, since, use_store=False)
    continued = site_cache.get_task(assignment.task)
    task = continued or SiteTask(assignment.task, assignment.thread, [], assignment.tentative)
    task = replace(task, periods=apply_activity(task.periods, opened), note=None, correction=None)
    page = Page(opened, task)
    task.pages = [*task.pages, page]
    # As in `SiteTaskCache.get_site_page`, the user's own requests apply on every site of the task.
    if main_task := task_cache.get_task(assign_task(task_cache, opened, since).task):
        task.note, task.correction = main_task.note, main_task.correction
    return page
