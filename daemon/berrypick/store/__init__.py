"""All SQL: the event log, its projections, and the queries on them."""
