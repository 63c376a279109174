import click

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.install.doctor import run_diagnostics
from berrypick.server.recovery import recover_database
from berrypick.store.read_only import passes_integrity_check


@click.command()
@click.option("--salvage", is_flag=True, help="Move what is readable out of a damaged database.")
def command(salvage: bool) -> None:
    """Check pairing, versions, site rules and the database, and say how to fix each."""
    home = Home.get_default()
    if salvage and home.database_path.exists() and not passes_integrity_check(home.database_path):
        daemon_process.stop_daemon(home)
        with daemon_process.acquire_daemon_lock(home):
            click.echo(recover_database(home))
    diagnostics = list(run_diagnostics(home))
    for subject, diagnostic in diagnostics:
        label = click.style("fix", fg="red") if diagnostic.fix else click.style("ok ", fg="green")
        click.echo(f"{label} {subject + ':':<10}{diagnostic.text} {diagnostic.fix or ''}".rstrip())
    if any(diagnostic.fix for _, diagnostic in diagnostics):
        raise SystemExit(1)
