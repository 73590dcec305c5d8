-- The default names a sequence, and is printed with the source database's name.
-- sources: mariadb
-- reported: across
-- probe: SELECT NEXTVAL(tickets) > 120
CREATE SEQUENCE tickets START WITH 100 INCREMENT BY 10;
CREATE TABLE ticketed (id BIGINT NOT NULL DEFAULT NEXTVAL(tickets) PRIMARY KEY, v INT);
INSERT INTO ticketed (v) VALUES (1), (2), (3);
