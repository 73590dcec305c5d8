-- SELECT * and an INSERT without a list both pass over invisible columns.
-- sources: mariadb mysql
CREATE TABLE unseen (id INT NOT NULL AUTO_INCREMENT INVISIBLE, shown VARCHAR(10),
 hidden VARCHAR(10) DEFAULT 'unset' INVISIBLE, derived INT AS (CHAR_LENGTH(hidden)) VIRTUAL INVISIBLE,
 stamped DATETIME DEFAULT CURRENT_TIMESTAMP INVISIBLE, PRIMARY KEY (id));
INSERT INTO unseen (id, shown, hidden, stamped) VALUES
 (10, 'same', 'first', '2005-05-05 05:05:05'), (20, 'same', NULL, NULL), (35, NULL, 'third one', '2006-06-06 06:06:06');
