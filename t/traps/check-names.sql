-- MariaDB names the checks of every table alike, and MySQL wants each name once in a database.
-- sources: mariadb mysql
CREATE TABLE checked_one (x INT, y INT CHECK (y > 0), CHECK (x < y), CHECK (x IN (1, 2)));
CREATE TABLE checked_two (x INT, CHECK (x > 0));
INSERT INTO checked_one VALUES (1, 2);
INSERT INTO checked_two VALUES (1);
