-- Generated columns cannot be written, shift the others' positions, and may be all that a table has.
CREATE TABLE computed (id INT PRIMARY KEY, twice BIGINT AS (id * 2) VIRTUAL, qty INT NOT NULL,
 price DECIMAL(8,2) NOT NULL, total DECIMAL(14,2) AS (qty * price) STORED, note VARCHAR(10),
 taxed DECIMAL(16,4) AS (total * 1.25) VIRTUAL, label VARCHAR(30) AS (CONCAT(note, 'é中''s')) STORED,
 UNIQUE KEY by_twice (twice));
INSERT INTO computed (id, qty, price, note) VALUES (1, 3, 1.10, 'a'), (2, 0, 9.99, NULL), (3, -4, 250.00, 'c');
CREATE TABLE only_computed (c INT AS (7) STORED);
INSERT INTO only_computed VALUES (DEFAULT), (DEFAULT), (DEFAULT);
CREATE TABLE computed_key (n INT, k INT AS (-n) STORED, UNIQUE KEY by_k (k));
INSERT INTO computed_key (n) SELECT n FROM help.numbers WHERE n < 300;
