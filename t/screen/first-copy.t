#!/usr/bin/env python3
"""From an empty console to a finished copy, and to a profile that repeats it."""

from console import SHOP, Console
from lib import Rowboat, Server, assert_same, bills, contains, equal, lacks, main, test

source, target = Server("mariadb"), Server("mariadb")


@test
def a_copy_is_set_up_launched_left_and_found_finished():
    shop = source.database(SHOP + bills.table() + bills.rows(3000) + bills.table("drafts"), "shop")
    copy, rowboat = target.database(bills.table()), Rowboat()

    console = Console(rowboat).at("jobs", "No jobs yet")
    console.press("n").at("source").connect(source)
    console.at("databases", "Connected: MariaDB", r"shop +4 ")
    console.type("/shop\r").expect(r"› shop").press("Enter")
    console.at("target").connect(target, database=copy.name)

    console.at("tables", "0 of 4 tables marked", r"\[ \] +bills .* exists")
    console.press("p").expect("Mark a table first")
    console.press("Space", "Enter").at(
        "customers", r"risk +tinyint.* invisible$", r"shout +varchar\(40\) .* virtual$",
        r"letters +int.* stored$", r"id +int.* primary$")
    console.press("Escape").at("tables").press("Space", "Down", "Space")
    console.expect("3 of 4 tables marked", r"\[x\] +商品评价 .* create$", r"\[ \] +drafts")

    console.press("p").at("plan", "Ready to launch")
    console.type("/`customers`\r").expect("CREATE TABLE IF NOT EXISTS `customers`", "`risk`.*INVIS")
    equal(copy.tables(), ["bills"])

    gate = bills.gate(copy, 2500)
    console.press("l").expect(f"Copy 3 tables into {copy.name}").press("Enter")
    console.at("job 1", "running", r"customers +done .* 100% +50 ", r"bills +copying")
    contains(console.quit(), "Job 1 (shop) goes on running")
    console.hang_up()
    equal(rowboat.status()["state"], "running")

    gate.close()
    rowboat.await_state("done")
    console = Console(rowboat).at("jobs", r"› +1 +shop +done .* 100% +3,052")
    console.press("Enter").at("job 1", "3,052 read, 3,052 written", "3 of 3 tables done")
    lacks(console.quit(), "goes on")
    assert_same(shop, copy, ["bills", "customers", "商品评价"])
    equal(copy.tables(), ["bills", "customers", "商品评价"])


@test
def a_profile_opens_on_its_tables_and_copies_the_whole_database():
    shop = source.database(SHOP + "CREATE VIEW names AS SELECT name FROM customers")
    copy, rowboat = target.absent(), Rowboat()
    console = Console(rowboat, rowboat.profile(shop, copy, "jobs/商店.yaml"))
    console.at("tables", "2 of 2 tables marked", f"/{shop.name} → .*/{copy.name}$")

    rowboat.write("jobs/商品.txt", "")
    console.press("Escape").at("jobs").press("o").type("j\t\t")
    console.expect("File +jobs/商 ", "商品.txt  商店.yaml").type("店\t\r").at("tables")
    console.launch().expect(": done, not verified").quit()
    assert_same(shop, copy)


@test
def edits_are_saved_as_a_profile_that_runs():
    shop, copy, rowboat = source.database(SHOP), target.absent(), Rowboat()
    source.sql("CREATE USER saver IDENTIFIED BY 'p@ss: w/rd'; GRANT SELECT ON *.* TO saver")
    console = Console(rowboat).at("jobs").press("n")
    console.at("source").connect(source, "saver", "p@ss: w/rd", shop.name)
    console.at("target").connect(target, database=copy.name).at("tables")

    console.press("e").expect("How to copy customers").fill("客户", "id <= 10").press("Enter")
    console.at("tables", r"\[x\] +customers .* → 客户 where id <= 10")
    console.press("o").expect("Workers").fill("none").press("Enter").expect("workers .*number")
    console.press("BTab").fill("2").press("Enter").at("tables")
    console.press("q").expect("neither saved nor launched").press("n").at("tables")

    rowboat.write("mine.yaml", "# by hand\n")
    console.press("s").expect("─ Save").fill("mine.yaml").press("Enter").expect("Replace it")
    equal((rowboat.home / "mine.yaml").read_text(), "# by hand\n")
    console.press("y").expect("rowboat run").press("Enter").at("tables").quit()
    saved = (rowboat.home / "mine.yaml").read_text()
    contains(saved, "workers: 2", "saver@")
    lacks(saved, "p@ss", "p%40ss")

    rowboat.run("run", "mine.yaml", expect=2)
    source.sql("ALTER USER saver IDENTIFIED BY ''")
    rowboat.run("run", "mine.yaml")
    equal((copy.tables(), copy.count("客户")), (["客户"], 10))


@test
def emptying_a_table_needs_the_name_of_its_database():
    shop = source.database(bills.table() + bills.rows(5))
    copy, rowboat = target.database(bills.table() + bills.rows(9)), Rowboat()
    console = Console(rowboat, rowboat.profile(shop, copy)).at("tables", "bills .* has rows")
    console.press("p").at("plan", "Cannot launch", r"error +bills: .*rows").expect(without="l launch")
    console.press("Escape").at("tables").press("e").expect("Existing rows")
    console.press("Tab", "Tab", "Tab", "t", "Enter").at("tables", "bills .* empty it")
    console.press("p").at("plan", "Destroys what the target has", "TRUNCATE")
    console.press("l").expect("This empties or drops bills").type("yes\r").expect("Type .* to go on")
    equal(copy.count("bills"), 9)
    console.press("C-u").type(f"{copy.name}\r").at("job 1", ": done").quit()
    assert_same(shop, copy)


main()
