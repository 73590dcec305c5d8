-- An ENUM or a SET sorts by position, but compares with a string as text.
SET sql_mode = '';
CREATE TABLE enum_key (size ENUM('small','medium','large','huge','1') NOT NULL, n INT, PRIMARY KEY (size, n));
INSERT INTO enum_key SELECT n % 6, n FROM help.numbers WHERE n < 700;
CREATE TABLE set_key (tags SET('z','m','a') NOT NULL, n INT, PRIMARY KEY (tags, n));
INSERT INTO set_key SELECT n % 8, n FROM help.numbers WHERE n < 700;
