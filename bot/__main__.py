"""`python -m bot` is `smallsample`."""

from bot.cli.main import main

main()
