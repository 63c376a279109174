"""Serverless user studies: a study file for participants, and encrypted bundles of their data."""
