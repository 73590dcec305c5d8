-- The parent's key is not unique, so it cannot wait for the end of the load, and MySQL 8.4 frowns on it.
SET foreign_key_checks = 1 /*!80400 , restrict_fk_on_non_standard_key = 0 */;
CREATE TABLE loose_parent (id INT PRIMARY KEY, k INT, j INT, KEY by_k (k, j));
CREATE TABLE loose_child (id INT PRIMARY KEY, k INT, CONSTRAINT loosely FOREIGN KEY (k) REFERENCES loose_parent (k)
 ON DELETE CASCADE);
INSERT INTO loose_parent VALUES (1, 1, 1), (2, 1, 2);
INSERT INTO loose_child VALUES (1, 1);
