-- Bounds that overflow, that are equal as doubles, that print rounded, or that lie far apart.
CREATE TABLE unsigned_key (id BIGINT UNSIGNED PRIMARY KEY);
INSERT INTO unsigned_key SELECT base + n FROM help.numbers,
 (SELECT CAST(0 AS DECIMAL(20)) base UNION SELECT 9223372036854775708 UNION SELECT 18446744073709551416) b WHERE n < 200;
CREATE TABLE signed_key (id BIGINT PRIMARY KEY);
INSERT INTO signed_key SELECT base + n FROM help.numbers,
 (SELECT -9223372036854775808 base UNION SELECT -100 UNION SELECT 9223372036854775608) b WHERE n < 200;
CREATE TABLE sparse_key (id BIGINT PRIMARY KEY);
INSERT INTO sparse_key SELECT IF(n % 100, n, (n + 1) * 10000000000000000) FROM help.numbers WHERE n < 400;
CREATE TABLE float_key (k FLOAT PRIMARY KEY, n INT);
INSERT INTO float_key SELECT 1000000 + n * 0.125, n FROM help.numbers WHERE n < 300
UNION ALL SELECT n / 10e0, n FROM help.numbers WHERE n < 300;
CREATE TABLE fixed_float_key (k FLOAT(9,2) PRIMARY KEY);
INSERT INTO fixed_float_key SELECT n / 100 FROM help.numbers WHERE n < 400;
CREATE TABLE double_key (k DOUBLE PRIMARY KEY);
INSERT INTO double_key SELECT 1 + n * POW(2, -52) FROM help.numbers WHERE n < 400;
CREATE TABLE decimal_key (k DECIMAL(50,30) PRIMARY KEY);
INSERT INTO decimal_key SELECT CONCAT('12345678901234567890.', LPAD(n, 30, '0')) FROM help.numbers WHERE n < 400;
CREATE TABLE bit_key (k BIT(16) PRIMARY KEY);
INSERT INTO bit_key SELECT n * 131 FROM help.numbers WHERE n < 500;
CREATE TABLE bit64_key (k BIT(64) PRIMARY KEY);
INSERT INTO bit64_key SELECT ~(n << 55) FROM help.numbers WHERE n < 500;
CREATE TABLE zerofill_key (k INT(9) ZEROFILL PRIMARY KEY);
INSERT INTO zerofill_key SELECT n FROM help.numbers WHERE n < 400;
