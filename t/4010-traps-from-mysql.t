#!/usr/bin/env python3
from lib import main
from lib.traps import add_traps

add_traps("mysql")
main()
