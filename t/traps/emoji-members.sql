-- SHOW CREATE TABLE prints these members, and on MariaDB this default, as question marks.
-- probe: SELECT HEX(mood), HEX(DEFAULT(sign)) FROM emoji_members ORDER BY id
CREATE TABLE emoji_members (id INT PRIMARY KEY, mood ENUM('🙂','🙁','?'), sign VARCHAR(9) DEFAULT '🚣')
 COLLATE=utf8mb4_bin;
INSERT INTO emoji_members VALUES (1, '🙂', 'a'), (2, '🙁', DEFAULT), (3, '?', NULL);
