-- Only a lax session makes these tables: members that are equal, and a row that may be too wide.
SET sql_mode = '', innodb_strict_mode = 0;
CREATE TABLE like_members (id INT PRIMARY KEY, e ENUM('a', 'A', 'a', ''), s SET('x', 'X'), KEY by_e (e));
INSERT INTO like_members VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3), (4, 4, 0), (5, 0, 0);
CREATE TABLE too_wide (id INT PRIMARY KEY, a TEXT, b TEXT, c TEXT, d TEXT, e TEXT, f TEXT, g TEXT, h TEXT, i TEXT,
 j TEXT, k TEXT, l TEXT) ROW_FORMAT=COMPACT;
INSERT INTO too_wide (id, a) VALUES (1, 'x');
