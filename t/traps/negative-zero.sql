-- MySQL keeps the sign of a zero, and MariaDB does not.
-- sources: mysql mysql57
-- reported: across
-- probe: SELECT ATAN2(d, -1) < 0, ATAN2(f, -1) < 0 FROM signed_zeros ORDER BY id
CREATE TABLE signed_zeros (id INT PRIMARY KEY, d DOUBLE, f FLOAT) COLLATE=utf8mb4_bin;
INSERT INTO signed_zeros VALUES (1, -0e0, -0e0), (2, 0, 0);
