"""Importers of browser histories, Google Takeout archives and search logs."""
