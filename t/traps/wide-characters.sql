-- In UTF-16 and UTF-32 every character holds bytes that are NULs, tabs or backslashes elsewhere,
-- and even a number or an ENUM's label is wide.
CREATE TABLE wide (id INT PRIMARY KEY, u16 VARCHAR(20) CHARACTER SET utf16, le TEXT CHARACTER SET utf16le,
 u32 CHAR(20) CHARACTER SET utf32, ucs VARCHAR(20) CHARACTER SET ucs2, mb3 VARCHAR(20) CHARACTER SET utf8mb3,
 e ENUM('é','中','1') CHARACTER SET utf16, s SET('a','中') CHARACTER SET utf32);
INSERT INTO wide VALUES
 (1, '🙂 ', '🙂 ', '🙂', '中', '中', '中', 'a,中'), (2, '', '', '', '', '', 1, ''),
 (3, _utf16 X'5C4E0A09', _utf16le X'5C4E0A09', _utf32 X'00005C27', _ucs2 X'275C', '\\N', 3, '中'),
 (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL), (5, '\0', '\0', '\0', '\0', '\0', 'é', 'a');
CREATE TABLE wide_key (k VARCHAR(10) CHARACTER SET utf16 COLLATE utf16_bin PRIMARY KEY, n INT);
INSERT INTO wide_key SELECT CONCAT(ELT(n % 4 + 1, 'a', '中', '🙂', 'ｚ'), n), n FROM help.numbers WHERE n < 400;
