-- Bounds that are negative, fractional, zero, or no date at all.
SET sql_mode = 'ALLOW_INVALID_DATES';
CREATE TABLE time_key (k TIME(3) PRIMARY KEY);
INSERT INTO time_key SELECT SEC_TO_TIME((n - 200) * 9000.125) FROM help.numbers WHERE n < 400;
CREATE TABLE year_key (y YEAR, n INT, PRIMARY KEY (y, n));
INSERT INTO year_key SELECT ELT(n % 3 + 1, '0000', '1999', '2000'), n FROM help.numbers WHERE n < 600;
CREATE TABLE date_key (d DATE, n INT, PRIMARY KEY (d, n));
INSERT INTO date_key SELECT ELT(n % 4 + 1, '0000-00-00', '2011-00-00', '2011-02-31', '2011-03-01'), n
FROM help.numbers WHERE n < 600;
CREATE TABLE stamp_key (k TIMESTAMP(6) NOT NULL, n INT, PRIMARY KEY (k, n));
INSERT INTO stamp_key SELECT IF(n < 200, '0000-00-00', TIMESTAMP '2022-10-30 00:59:59.9997' + INTERVAL n MICROSECOND), n
FROM help.numbers WHERE n < 500;
