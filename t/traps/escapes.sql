-- Quotes, NULs, separators and words that look like NULL. NULL, '' and 'NULL' are three values.
CREATE TABLE escapes (id INT PRIMARY KEY, v VARCHAR(40), t TEXT, b BLOB, c CHAR(40), padded BINARY(12))
 COLLATE=utf8mb4_general_ci;
INSERT INTO escapes (id, v) VALUES
 (1, NULL), (2, ''), (3, 'NULL'), (4, X'5C4E'), (5, X'5C'), (6, X'5C5C'), (7, X'27'), (8, X'2727'),
 (9, X'22'), (10, X'5C27'), (11, X'610062'), (12, X'00'), (13, X'0D0A'), (14, X'09'), (15, X'1A'),
 (16, 'a,b);(c'), (17, '%s %n ? _'), (18, X'5C255C5F'), (19, 'tail  '), (20, ' '), (21, '0x41'),
 (22, '/* x */ -- y'), (23, X'EFBBBF61'), (24, '👩‍👩');
UPDATE escapes SET t = v, b = v, c = v, padded = v;
INSERT INTO escapes (id, b, padded) SELECT 100 + n, CHAR(n), CHAR(n) FROM help.numbers WHERE n < 256;
CREATE TABLE lone_column (v VARBINARY(9));
INSERT INTO lone_column VALUES (X'EFBBBF61'), (''), (NULL), (X'0A'), (''), (X'0D'), ('NULL'), ('');
