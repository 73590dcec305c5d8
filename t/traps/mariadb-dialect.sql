-- MySQL has no uca1400 collations, literal defaults on TEXT or unique keys over a whole TEXT, and its
-- JSON would rewrite these documents.
-- sources: mariadb
-- reported: across
CREATE TABLE dialect (k VARCHAR(20) COLLATE utf8mb4_uca1400_as_cs PRIMARY KEY, note TEXT DEFAULT 'none',
 link TEXT, j JSON, packed TEXT COMPRESSED, UNIQUE KEY by_link (link)) COLLATE=utf8mb4_uca1400_ai_ci;
INSERT INTO dialect VALUES
 ('a', DEFAULT, CONCAT(REPEAT('x', 4000), '1'), '{"b":1, "a":2, "a":3}', REPEAT('z', 9000)),
 ('A', NULL, CONCAT(REPEAT('x', 4000), '2'), '[1.10, 1e2]', ''), ('á', 'set', NULL, NULL, NULL);
