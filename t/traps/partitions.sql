-- Partition clauses come in a versioned comment on MySQL, and rows are not stored in key order.
-- probe: SELECT COUNT(*) FROM by_range PARTITION (old)
CREATE TABLE by_range (id INT, day DATE, v INT, PRIMARY KEY (id, day), KEY by_v (v))
 PARTITION BY RANGE (YEAR(day)) (PARTITION old VALUES LESS THAN (2021), PARTITION rest VALUES LESS THAN MAXVALUE);
INSERT INTO by_range SELECT n, DATE '2020-01-01' + INTERVAL n * 7 % 800 DAY, n FROM help.numbers WHERE n < 400;
CREATE TABLE by_hash (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 3;
INSERT INTO by_hash SELECT n FROM help.numbers WHERE n < 400;
CREATE TABLE by_list (land CHAR(2), id INT, PRIMARY KEY (land, id))
 PARTITION BY LIST COLUMNS (land) (PARTITION east VALUES IN ('cn', 'jp'), PARTITION west VALUES IN ('de'));
INSERT INTO by_list SELECT ELT(n % 3 + 1, 'cn', 'de', 'jp'), n FROM help.numbers WHERE n < 400;
