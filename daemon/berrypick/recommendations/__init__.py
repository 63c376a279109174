"""What is shown beside a result list: earlier pages, next queries and videos."""
