"""HTTP routes. The `routes` table (`web.RouteTableDef`) of every module here is registered.

Paths under `/control/` require the daemon's token; see `server.access`.
"""
