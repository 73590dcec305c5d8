-- No range matches NULL, and a unique key admits any number of them.
CREATE TABLE nullable_key (k INT, n INT NOT NULL, UNIQUE KEY by_k (k));
INSERT INTO nullable_key SELECT IF(n % 2, n, NULL), n FROM help.numbers WHERE n < 600;
CREATE TABLE nullable_pair (a INT, b INT, n INT, UNIQUE KEY by_both (a, b));
INSERT INTO nullable_pair SELECT NULLIF(n % 3, 1), IF(n % 4, n, NULL), n FROM help.numbers WHERE n < 700;
CREATE TABLE all_null (k INT, n INT NOT NULL, UNIQUE KEY by_k (k));
INSERT INTO all_null VALUES (NULL, 1), (NULL, 2), (NULL, 2);
CREATE TABLE no_rows (id INT PRIMARY KEY);
