-- Each row occurs an even number of times, so no constraint catches a double and an XOR of them is 0.
CREATE TABLE twins (a INT, b VARCHAR(10), KEY by_b (b));
INSERT INTO twins SELECT NULLIF(n % 5, 0), ELT(n % 4, 'same', 'SAME', 'same ') FROM help.numbers WHERE n < 800;
CREATE TABLE heap (a INT, b VARCHAR(10));
INSERT INTO heap SELECT * FROM twins;
