-- Writing 0 draws a new id; the counter may be above every row; and it may rest on a secondary
-- index, which then cannot wait for the end of the load.
-- probe: BEGIN; INSERT INTO counter_ahead (v) VALUES (0); SELECT MAX(id) > 5000 FROM counter_ahead; ROLLBACK; ALTER TABLE counter_ahead AUTO_INCREMENT = 5001
SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
CREATE TABLE counter_zero (id INT NOT NULL AUTO_INCREMENT PRIMARY KEY, label VARCHAR(20) NOT NULL);
INSERT INTO counter_zero VALUES (-5, 'negative'), (0, 'zero'), (1, 'one'), (2, 'two');
CREATE TABLE counter_ahead (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY, v INT, KEY by_v (v));
INSERT INTO counter_ahead VALUES (1, 1), (2, 2), (5000, 3);
DELETE FROM counter_ahead WHERE id = 5000;
CREATE TABLE counter_aside (code CHAR(4) NOT NULL PRIMARY KEY, serial_no INT NOT NULL AUTO_INCREMENT,
 KEY by_serial (serial_no));
INSERT INTO counter_aside VALUES ('zz', 1), ('mm', 2), ('aa', 3), ('bb', 3);
