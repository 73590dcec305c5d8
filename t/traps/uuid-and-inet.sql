-- These are read as text, but a binary string is taken for the packed form: an address of exactly
-- 16 characters becomes another. UUIDs do not sort as their text does.
-- sources: mariadb
CREATE TABLE addresses (id UUID NOT NULL PRIMARY KEY, v6 INET6, v4 INET4);
INSERT INTO addresses
SELECT CONCAT(LEFT(MD5(n), 8), '-0000-1000-8000-', RIGHT(MD5(n), 12)),
       CONCAT('2001:db8::', HEX(n DIV 20 + 1), ':', HEX(n + 4096)), CONCAT('192.0.2.', n % 256)
FROM help.numbers WHERE n < 500;
INSERT INTO addresses VALUES ('00000000-0000-0000-0000-000000000000', '::', '0.0.0.0'),
 ('ffffffff-ffff-4fff-bfff-ffffffffffff', NULL, NULL);
CREATE TABLE inet_key (k INET6 PRIMARY KEY);
INSERT INTO inet_key SELECT v6 FROM addresses WHERE v6 IS NOT NULL;
