-- Some versions' JSON parser misrounds a double of 17 digits.
-- sources: mysql
-- reported: always
CREATE TABLE json_doubles (id INT PRIMARY KEY, j JSON);
INSERT INTO json_doubles SELECT n, JSON_OBJECT('v', n / 7e0) FROM help.numbers WHERE n < 200;
