-- A server prints a FLOAT with six digits, so writing back what was read stores a neighbour, and
-- a checksum of the text cannot tell. Doubles need all 17, and the smallest ones are subnormal.
CREATE TABLE floats (id INT PRIMARY KEY, f FLOAT, fixed FLOAT(12,4), positive FLOAT UNSIGNED);
INSERT INTO floats VALUES
 (1, 16777215, 1234.5678, 16777215), (2, 0.123456789, -0.0001, 0.1), (3, 1234567.875, 99999.9999, 0),
 (4, 3.4028234e38, 0, 3.4028234e38), (5, -3.4028234e38, NULL, NULL), (6, 1.17549435e-38, 1, 1e-40),
 (7, 1.4e-45, 2, 1.4e-45), (8, 51.4778125, 16777215, 3), (9, NULL, 4, 4), (10, 0, 5, 5);
CREATE TABLE doubles (id INT PRIMARY KEY, d DOUBLE, fixed DOUBLE(30,10), filled DOUBLE ZEROFILL);
INSERT INTO doubles VALUES
 (1, 1.7976931348623157e308, 0.1, 0.1), (2, -1.7976931348623157e308, 12345678901234.567, 1e300),
 (3, 4.9e-324, -0.0000000001, 4.9e-324), (4, 2.2250738585072014e-308, 9999999999999999999, 0),
 (5, 0.1e0 + 0.2e0, 1e0 / 3, 0.1e0 + 0.2e0), (6, 9007199254740993, NULL, 1.2345678901234567e-100),
 (7, 1e23, 0, NULL), (8, -1.2345678901234567e-5, 1, 1), (9, 1e15, 2, 1e16);
INSERT INTO doubles (id, d) SELECT 100 + n, POW(-1.7e0, n - 150) / 7 FROM help.numbers WHERE n < 300;
