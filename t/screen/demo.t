#!/usr/bin/env python3
"""The demo in its console. 3060-demo.t has it without a terminal."""

from console import Console
from lib import Rowboat, equal, main, program, test


@test
def the_shop_is_browsed_copied_and_cleared_away():
    program("mariadbd")
    rowboat = Rowboat()
    rowboat.write(".my.cnf", "[client]\nuser=someone\npassword=for-another-server\n")
    console = Console(rowboat, "demo").at("tables", "7 of 7 tables marked", "商品评价")
    console.type("/customers\r\r").at("customers", "invisible$", "virtual$", "stored$")
    console.press("Escape").at("tables").launch().expect("order_items +copying")
    console.quit()
    equal([path.name for path in rowboat.home.iterdir()], [".my.cnf"])


main()
