-- DECIMAL holds 65 digits, more than any machine number.
CREATE TABLE decimals (id INT PRIMARY KEY, whole DECIMAL(65,0), part DECIMAL(65,30),
 small DECIMAL(30,30), filled DECIMAL(10,2) ZEROFILL);
INSERT INTO decimals VALUES
 (1, REPEAT('9', 65), CONCAT(REPEAT('9', 35), '.', REPEAT('9', 30)), CONCAT('.', REPEAT('9', 30)), 0),
 (2, CONCAT('-', REPEAT('9', 65)), '-0.000000000000000000000000000001', '-1e-30', 8.09),
 (3, 0, 0, 0, 99999999.99), (4, NULL, 0.10, NULL, NULL);
