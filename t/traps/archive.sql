-- ARCHIVE refuses a row whose number is below the table's counter.
-- sources: mysql mysql57
CREATE TABLE archived (id INT AUTO_INCREMENT PRIMARY KEY, v BLOB) ENGINE=ARCHIVE;
INSERT INTO archived (v) VALUES ('a'), ('b'), (NULL);
