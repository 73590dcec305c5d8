-- These are not listed as base tables, hide their history, and have columns that cannot be written.
-- sources: mariadb
-- reported: always
-- probe: SELECT id, v, since, upto FROM versioned_openly FOR SYSTEM_TIME ALL ORDER BY id, since
CREATE TABLE versioned (id INT PRIMARY KEY, v INT) WITH SYSTEM VERSIONING;
CREATE TABLE versioned_openly (id INT PRIMARY KEY, v INT, since TIMESTAMP(6) GENERATED ALWAYS AS ROW START,
 upto TIMESTAMP(6) GENERATED ALWAYS AS ROW END, PERIOD FOR SYSTEM_TIME (since, upto)) WITH SYSTEM VERSIONING;
SET timestamp = 1600000000;
INSERT INTO versioned VALUES (1, 1), (2, 1), (3, 1);
INSERT INTO versioned_openly (id, v) VALUES (1, 1), (2, 1), (3, 1);
SET timestamp = 1600001000;
UPDATE versioned SET v = 2 WHERE id = 1;
UPDATE versioned_openly SET v = 2 WHERE id = 1;
DELETE FROM versioned WHERE id = 2;
DELETE FROM versioned_openly WHERE id = 2;
