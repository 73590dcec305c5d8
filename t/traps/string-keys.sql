-- A key sorts by its collation, in which case may not count and 'a<TAB>' comes before 'a'; a prefix
-- key sorts by only a part of each value.
CREATE TABLE text_key (k VARCHAR(20) PRIMARY KEY) COLLATE=utf8mb4_general_ci;
INSERT INTO text_key SELECT CONCAT(ELT(n % 10 + 1, 'a', 'B', 'c', 'D', 'É', 'f', 'Z', '_', '0', ''''), n DIV 20,
 IF(n % 20 < 10, '', '\t')) FROM help.numbers WHERE n < 800;
INSERT INTO text_key VALUES (''), ('\t'), ('zz  '), ('\\');
CREATE TABLE czech_key (k CHAR(8) PRIMARY KEY) COLLATE=utf8mb4_czech_ci;
INSERT INTO czech_key SELECT CONCAT(ELT(n % 5 + 1, 'ch', 'Č', 'c', 'H', 'i'), n) FROM help.numbers WHERE n < 500;
CREATE TABLE german_key (k VARCHAR(8) PRIMARY KEY) COLLATE=latin1_german2_ci;
INSERT INTO german_key SELECT CONCAT(ELT(n % 5 + 1, 'ä', 'AE', 'ß', 'ss', 'af'), n) FROM help.numbers WHERE n < 500;
CREATE TABLE digits_key (k VARCHAR(8) PRIMARY KEY);
INSERT INTO digits_key SELECT n FROM help.numbers WHERE n < 400;
CREATE TABLE binary_key (k BINARY(16) PRIMARY KEY);
INSERT INTO binary_key SELECT UNHEX(LEFT(MD5(n), 8 + n % 13 * 2)) FROM help.numbers WHERE n < 400;
CREATE TABLE varbinary_key (k VARBINARY(200) PRIMARY KEY);
INSERT INTO varbinary_key SELECT CONCAT(X'FF', REPEAT(IF(n % 2, X'00', X'20'), (n + 1) DIV 2)) FROM help.numbers WHERE n < 390;
CREATE TABLE prefix_key (k TEXT NOT NULL, n INT, PRIMARY KEY (k(3), n));
INSERT INTO prefix_key SELECT CONCAT('ab', n % 3, REPEAT('x', 1500), MD5(n)), n FROM help.numbers WHERE n < 400;
