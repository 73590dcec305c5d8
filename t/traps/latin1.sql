-- A latin1 column that holds UTF-8 in some rows and latin1 in others must keep its bytes.
CREATE TABLE latin (id INT PRIMARY KEY, v VARCHAR(300), body TEXT, a VARCHAR(9) CHARACTER SET ascii,
 cyrillic VARCHAR(9) CHARACTER SET cp1251) DEFAULT CHARSET=latin1;
INSERT INTO latin (id, v) VALUES
 (1, X'636166C3A9'), (2, X'636166E9'), (3, X'E4B8ADE69687'), (4, X'F09F9982'), (5, X'818D8F909D'), (6, X'80A0FF');
INSERT INTO latin (id, v, a, cyrillic)
SELECT 100 + n, UNHEX(CONCAT('3C', LPAD(HEX(n), 2, '0'), '3E')), CHAR(n % 128), CHAR(n) FROM help.numbers WHERE n < 256;
UPDATE latin SET body = v;
