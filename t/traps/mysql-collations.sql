-- MariaDB has no 0900 collations, and under the usual substitutes these keys collide.
-- sources: mysql
CREATE TABLE distinct_keys (k VARCHAR(20) PRIMARY KEY, exact VARCHAR(20) COLLATE utf8mb4_0900_bin NOT NULL,
 cased VARCHAR(20) COLLATE utf8mb4_0900_as_cs, UNIQUE KEY by_exact (exact), UNIQUE KEY by_cased (cased))
 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO distinct_keys VALUES ('key', 'v', 'v'), ('key ', 'v ', 'v '), ('🍎', 'V', 'V'), ('🍐', 'é', 'é'),
 ('s', 'e', 'e'), ('ß', 'E', 'E');
