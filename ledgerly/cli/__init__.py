"""The command line. Commands import the library when they run, so that `--help` is instant."""

import typer

from ledgerly.cli import answers, demo, files, lessons, memory, review, serving, setup, simulate, tickets, upkeep

cli = typer.Typer(
    help="A support agent with a memory that can be trusted with refunds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    setup.init,
    tickets.chat,
    files.run,
    tickets.tickets,
    answers.answer,
    review.approvals,
    review.approve,
    review.reject,
    lessons.feedback,
    simulate.simulate,
    serving.serve,
    serving.mcp,
    upkeep.erase,
    upkeep.doctor,
    upkeep.backup,
    upkeep.restore,
    upkeep.migrate,
):
    cli.command()(command)
cli.command("import")(files.import_tickets)
cli.add_typer(memory.commands, name="memory")
cli.add_typer(lessons.commands, name="lessons")
cli.add_typer(answers.commands, name="answers")
cli.add_typer(serving.tokens, name="tokens")
