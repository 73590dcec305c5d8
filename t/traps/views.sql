-- A view may sort before the view that it reads, and is printed with the source database's name.
-- probe: BEGIN; INSERT INTO viewed VALUES (9, 'only here'); SELECT * FROM a_view ORDER BY id; ROLLBACK
CREATE TABLE viewed (id INT PRIMARY KEY, v VARCHAR(20));
INSERT INTO viewed VALUES (1, 'a'), (2, NULL);
CREATE VIEW z_view AS SELECT id, CONCAT(v, 'é中''s') AS v FROM viewed;
CREATE VIEW a_view AS SELECT id, v FROM z_view WHERE v IS NOT NULL;
