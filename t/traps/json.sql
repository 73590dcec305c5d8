-- MySQL builds no JSON from a binary string, in a column or in an expression. JSON's null is not NULL.
CREATE TABLE documents (id INT PRIMARY KEY, j JSON, txt TEXT,
 k VARCHAR(40) GENERATED ALWAYS AS (JSON_UNQUOTE(JSON_EXTRACT(txt, '$.k'))) STORED) COLLATE=utf8mb4_general_ci;
INSERT INTO documents (id, j, txt) VALUES
 (1, '{"k": "naïve 🙂"}', '{"k": "naïve 🙂"}'), (2, 'null', 'null'), (3, NULL, NULL),
 (4, '{"q": "a\\"b\\\\c\\n\\u0000"}', '{"k": "a\\"b"}'), (5, '"null"', '{}'),
 (6, '[18446744073709551615, -9223372036854775808, 1.0, 1]', '[]'), (7, '{"b":1,  "a":2}', '{"k":1}'), (8, '""', '""');
