"""Deletes the uploads and exports that a killed daemon left in the home."""

from berrypick.server.services import DaemonServices


async def run_service(services: DaemonServices) -> None:
    # Not in a thread, so that it ends before the first upload can begin.
    services.home.delete_transfers()
