-- A character's second byte can be a backslash, and some codes do not survive a trip through Unicode.
CREATE TABLE multibyte (id INT PRIMARY KEY, g VARCHAR(20) CHARACTER SET gbk, s VARCHAR(20) CHARACTER SET sjis,
 b VARCHAR(20) CHARACTER SET big5, c VARCHAR(20) CHARACTER SET cp932, raw VARBINARY(20));
INSERT INTO multibyte VALUES
 (1, X'D55C', X'955C', X'B35C', X'835C', X'BF27'), (2, X'D55C27', X'955C27', X'A55C27', X'8790', X'BF5C'),
 (3, X'D55C5C6E', X'835C6E', X'BB5C30', X'81E0', X'955C27'), (4, X'AAA1', X'815F', X'A440', X'ED40', X'81'),
 (5, X'AAA2', X'5C', X'5C', X'FA5C', X'5C');
CREATE TABLE gbk_key (k VARCHAR(8) CHARACTER SET gbk COLLATE gbk_bin NOT NULL PRIMARY KEY, n INT);
INSERT INTO gbk_key SELECT UNHEX(CONCAT(HEX(0xAA + n DIV 50), IF(n % 50, HEX(0xA0 + n % 50), '5C'))), n
FROM help.numbers WHERE n < 400;
INSERT INTO gbk_key VALUES ('?', -1);
