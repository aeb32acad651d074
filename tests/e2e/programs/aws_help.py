"""Prints the options of `aws WORD...` a line each, from the models that aws parses them with.

Runs under the Python that aws is installed in.
"""

import argparse
import sys

from awscli.clidriver import create_clidriver

command = create_clidriver()
arguments = dict(command.arg_table)
for word in sys.argv[1:]:
    command = command.subcommand_table[word]

parser = argparse.ArgumentParser(add_help=False, conflict_handler="resolve")
for argument in (arguments | command.arg_table).values():
    argument.add_to_parser(parser)
for action in parser._actions:
    for spelling in action.option_strings:
        print(spelling if action.nargs == 0 else f"{spelling}=VALUE")
