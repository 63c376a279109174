"""Background services. Every module here defines `async def run_service(services)`.

It is started as a task before the daemon accepts connections, and cancelled at shutdown.
"""
