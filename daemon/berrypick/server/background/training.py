"""Subscribes the training scheduler to committed events, and refits an outdated model."""

import asyncio

from berrypick.server.services import DaemonServices
from berrypick.server.training_scheduler import TrainingScheduler

# Lets start-up finish first.
_START_DELAY_SECONDS = 1


async def run_service(services: DaemonServices) -> None:
    scheduler = TrainingScheduler(services.home, services.db)
    services.ingestion.commit_listeners.append(scheduler.observe_events)
    try:
        await asyncio.sleep(_START_DELAY_SECONDS)
        scheduler.refit_outdated_model()
        await asyncio.Future()  # Cancelled at shutdown.
    finally:
        scheduler.cancel_training()
