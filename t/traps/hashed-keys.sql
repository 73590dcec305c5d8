-- Adding any index afterwards turns MariaDB's short hashed key into an ordinary one.
CREATE TABLE hashed (id INT PRIMARY KEY, v INT, w INT, UNIQUE KEY by_v (v) USING HASH, KEY by_w (w));
INSERT INTO hashed VALUES (1, 1, 1), (2, 2, 1);
