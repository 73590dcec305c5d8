-- The first row fits a packet of 16 MiB raw, but not escaped or in hex. The others overflow one
-- when they are batched by count.
CREATE TABLE large_rows (id INT PRIMARY KEY, body LONGBLOB);
INSERT INTO large_rows VALUES (1, REPEAT(X'005C27', 3 * 1024 * 1024)), (2, X''), (3, NULL);
INSERT INTO large_rows SELECT 10 + n, REPEAT(UNHEX(SHA2(n, 256)), 16384) FROM help.numbers WHERE n < 40;
