-- BIT arrives as big-endian bytes, some of which are digits, quotes or separators.
-- probe: SELECT CAST(DEFAULT(b8) AS UNSIGNED) FROM bits WHERE id = 1
CREATE TABLE bits (id INT PRIMARY KEY, b1 BIT(1), b8 BIT(8) DEFAULT b'00100111', b13 BIT(13), b64 BIT(64));
INSERT INTO bits VALUES
 (1, 0, 0, 0, 0), (2, 1, 255, 8191, 18446744073709551615), (3, 0, 48, 256, 9223372036854775808),
 (4, 1, 92, 39, 1), (5, 0, 39, 2573, 3544952156018063160), (6, NULL, NULL, NULL, NULL), (7, 1, 9, 10, 23630);
