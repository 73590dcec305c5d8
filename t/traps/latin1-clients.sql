-- A definition is kept in the character set of the client that sent it, but a literal may name its own.
-- probe: SELECT HEX(plain), HEX(named), HEX(raw) FROM made_in_latin1_view
SET NAMES latin1;
CREATE TABLE made_in_latin1 (id INT PRIMARY KEY) CHARACTER SET latin1;
INSERT INTO made_in_latin1 VALUES (1);
CREATE VIEW made_in_latin1_view AS SELECT 'é' AS plain, _utf8mb4'é' AS named, _binary'é' AS raw FROM made_in_latin1;
