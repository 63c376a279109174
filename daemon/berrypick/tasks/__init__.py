"""In-memory pages, visits and tasks, and task segmentation."""
