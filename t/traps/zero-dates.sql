-- Values and defaults that were written under a lax sql_mode, which a strict session refuses.
SET sql_mode = 'ALLOW_INVALID_DATES';
CREATE TABLE zero_dates (id INT PRIMARY KEY, d DATE, dt DATETIME NOT NULL DEFAULT '0000-00-00 00:00:00',
 ts TIMESTAMP NULL DEFAULT '0000-00-00 00:00:00', KEY by_d (d));
INSERT INTO zero_dates VALUES
 (1, '0000-00-00', '0000-00-00 00:00:00', '0000-00-00 00:00:00'),
 (2, '2011-00-00', '2011-06-00 10:00:00', NULL),
 (3, '2011-02-31', '2011-04-31 23:59:59', '1970-01-01 00:00:01'),
 (4, '0001-01-01', '0000-01-01 00:00:00', '2038-01-19 03:14:07'),
 (5, '1582-10-10', '9999-12-31 23:59:59', NULL), (6, NULL, '0069-12-31 00:00:00', NULL);
