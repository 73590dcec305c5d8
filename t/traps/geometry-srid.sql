-- The two dialects spell a column's SRID differently.
-- sources: mysql
CREATE TABLE places (id INT PRIMARY KEY, p POINT NOT NULL SRID 4326, SPATIAL KEY near (p));
INSERT INTO places VALUES (1, ST_GeomFromText('POINT(51.4778 -0.0015)', 4326)), (2, ST_GeomFromText('POINT(-33 151)', 4326));
