-- InnoDB builds only one FULLTEXT index in a statement.
CREATE TABLE articles (id INT PRIMARY KEY, title VARCHAR(99), body TEXT, FULLTEXT KEY in_title (title),
 FULLTEXT KEY in_body (body), KEY by_start (body(10), id), UNIQUE KEY once (title(20))) ROW_FORMAT=COMPACT;
INSERT INTO articles SELECT n, CONCAT('title', n), CONCAT('rowing word', n) FROM help.numbers WHERE n < 200;
