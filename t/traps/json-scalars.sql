-- MySQL's JSON holds decimals, dates and blobs, which its text cannot express.
-- sources: mysql
-- reported: always
-- probe: SELECT id, JSON_TYPE(JSON_EXTRACT(j, '$.v')) FROM json_scalars ORDER BY id
CREATE TABLE json_scalars (id INT PRIMARY KEY, j JSON);
INSERT INTO json_scalars VALUES
 (1, JSON_OBJECT('v', CAST(12.5 AS DECIMAL(10,4)))),
 (2, JSON_OBJECT('v', CAST('12345678901234567890.123456789' AS DECIMAL(40,9)))),
 (3, JSON_OBJECT('v', CAST('2021-03-04 05:06:07' AS DATETIME))), (4, JSON_OBJECT('v', X'00FF'));
