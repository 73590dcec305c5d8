-- YEAR(2) prints 1901 and 2001 alike.
-- sources: mariadb
-- reported: across
-- probe: SELECT YEAR(y) FROM short_years ORDER BY 1
CREATE TABLE short_years (y YEAR(2) PRIMARY KEY);
INSERT INTO short_years VALUES (1901), (2001), (1970), (2155), ('0000');
