-- Position 0 prints as '', which may be a member too. Labels that are numbers can be taken for
-- positions, and a SET of 64 members overflows a signed number.
SET sql_mode = '';
CREATE TABLE enum_zero (id INT PRIMARY KEY, e ENUM('on','off') NOT NULL, blank ENUM('x','') NOT NULL, n ENUM('0','1'));
INSERT INTO enum_zero VALUES (1, 'on', 'x', '0'), (2, 'unknown', '', 'unknown'), (3, 'off', 'unknown', NULL);
CREATE TABLE enum_labels (id INT PRIMARY KEY, e ENUM('3','1','0','2','NULL','it''s','a,b','\\'),
 s SET('4','1','2','NULL','it''s'));
INSERT INTO enum_labels SELECT n, n % 8 + 1, n FROM help.numbers WHERE n < 32;
INSERT INTO enum_labels VALUES (-1, NULL, NULL);
SET @members = (SELECT GROUP_CONCAT('''m', n, '''' ORDER BY n) FROM help.numbers WHERE n < 64);
SET @create = CONCAT('CREATE TABLE full_set (s SET(', @members, ') PRIMARY KEY)');
PREPARE statement FROM @create;
EXECUTE statement;
INSERT INTO full_set SELECT MAKE_SET(n, 'm0', 'm1', 'm2', 'm30', 'm31', 'm32', 'm62', 'm63') FROM help.numbers WHERE n < 256;
INSERT INTO full_set VALUES (REPLACE(@members, '''', ''));
