-- A table without transactions, whose counter runs within each group.
CREATE TABLE grouped (kind CHAR(1), id INT AUTO_INCREMENT, PRIMARY KEY (kind, id)) ENGINE=MyISAM;
INSERT INTO grouped (kind) SELECT CHAR(97 + n % 3) FROM help.numbers WHERE n < 400;
