-- A TIMESTAMP is printed in the session's zone, where the repeated autumn hour folds into one. Its
-- default is too. A DATETIME must never shift.
-- probe: SELECT UNIX_TIMESTAMP(DEFAULT(ts)) FROM daylight LIMIT 1
CREATE TABLE daylight (ts TIMESTAMP NOT NULL DEFAULT '2022-10-30 01:30:00' PRIMARY KEY, wall DATETIME NOT NULL);
INSERT INTO daylight SELECT d + INTERVAL n MINUTE, d + INTERVAL n MINUTE
FROM (SELECT TIMESTAMP '2022-03-27 00:00:00' d UNION SELECT TIMESTAMP '2022-10-30 00:00:00') days, help.numbers
WHERE n < 240;
INSERT INTO daylight VALUES ('1970-01-01 00:00:01', '1988-04-17 02:30:00'), ('2038-01-19 03:14:07', '1989-05-11');
