"""Exporters of the views as CSV and Parquet, and of the event log as a search log."""
