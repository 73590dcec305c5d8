-- A definition holds data too, and comments that look like clauses.
-- probe: SELECT HEX(DEFAULT(state)), DEFAULT(note), HEX(DEFAULT(magic)), DEFAULT(path) FROM literals WHERE id = 1
-- probe: SELECT table_comment FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'literals'
CREATE TABLE literals (
 id INT NOT NULL AUTO_INCREMENT PRIMARY KEY COMMENT 'AUTO_INCREMENT=7, KEY `x` (`id`),',
 state ENUM('créé','terminé') CHARACTER SET latin1 NOT NULL DEFAULT 'créé',
 note VARCHAR(60) NOT NULL DEFAULT 'CREATE TABLE `literals` utf8mb4_0900_ai_ci',
 magic VARBINARY(6) NOT NULL DEFAULT X'FF00275C80', path VARCHAR(20) DEFAULT 'C:\\new\n"x"',
 plain INT COMMENT 'VIRTUAL GENERATED INVISIBLE', KEY by_plain (plain) COMMENT '), /* UNIQUE'
) COLLATE=utf8mb4_general_ci COMMENT='订单 ) ENGINE=MyISAM; it''s';
INSERT INTO literals (id, plain) VALUES (1, 10);
INSERT INTO literals VALUES (2, 'terminé', 'set', X'01', '', 20);
