-- MySQL prints each literal of an expression after its character set, which MariaDB then garbles.
-- sources: mariadb mysql
-- probe: SELECT HEX(note), HEX(joined) FROM introduced ORDER BY id
-- probe: BEGIN; INSERT INTO introduced (id) VALUES (9); SELECT HEX(note), ST_X(spot) FROM introduced WHERE id = 9; ROLLBACK
CREATE TABLE introduced (id INT PRIMARY KEY, s VARCHAR(9), note TEXT DEFAULT ('it''s 中'),
 joined VARCHAR(30) AS (CONCAT(s, '🙂é\\''x')) STORED, spot POINT DEFAULT (POINT(3, 4)), CHECK (s <> '中\\'''))
 COLLATE=utf8mb4_general_ci;
INSERT INTO introduced (id, s) VALUES (1, 'ab'), (2, NULL);
