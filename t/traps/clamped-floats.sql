-- A clamped FLOAT(M,D) lies beyond its own range, and a clamped DOUBLE(M,D) rounds to another double.
CREATE TABLE clamped (f FLOAT(16,12) PRIMARY KEY, d DOUBLE(12,11), price FLOAT(5,2));
INSERT IGNORE INTO clamped VALUES (1e9, 1e9, 999.99), (-1e9, -1e9, -1e9), (1.5, 9.99999999999, NULL);
