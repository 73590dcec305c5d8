-- A geometry is its SRID and its bytes. MySQL swaps the axes of some SRIDs when it goes through text.
CREATE TABLE shapes (id INT PRIMARY KEY, p POINT NOT NULL, g GEOMETRY, SPATIAL KEY near (p));
INSERT INTO shapes VALUES
 (1, POINT(0.1e0 + 0.2e0, -1e-300), ST_GeomFromText('POINT(51.4778 -0.0015)', 4326)),
 (2, POINT(92, 39), ST_GeomFromText('POLYGON((0 0,9 0,9 9,0 0),(5 1,8 1,8 4,5 1))', 3857)),
 (3, POINT(0, 0), ST_GeomFromText('GEOMETRYCOLLECTION(POINT(1 1),LINESTRING(0 0,1 1))')), (4, POINT(1, 1), NULL);
