-- The first column may be constant, the columns may not be in the table's order, and they may descend.
CREATE TABLE composite_key (c DATE, b VARCHAR(9), a INT, v INT, PRIMARY KEY (a, b, c));
INSERT INTO composite_key SELECT DATE '2020-01-01' + INTERVAL n % 150 DAY, ELT(n DIV 150 % 3 + 1, 'a', 'B', 'c'), n DIV 450, n
FROM help.numbers;
CREATE TABLE descending_key (a INT, b INT, v INT, PRIMARY KEY (a DESC, b), KEY by_v (v DESC));
INSERT INTO descending_key SELECT n DIV 150, n % 150, n FROM help.numbers WHERE n < 600;
