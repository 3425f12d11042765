-- Sales with their products, stores, customers and days. Both peers run this text.

-- star
SELECT city, month, sum(amount) amount_sum
FROM {sales} JOIN {stores} USING (store_id) JOIN {products} USING (product_id) JOIN {days} USING (day)
WHERE brand = 'brand 7' GROUP BY city, month

-- star_unfiltered
SELECT city, segment, sum(amount) amount_sum
FROM {sales} JOIN {stores} USING (store_id) JOIN {customers} USING (customer_id) GROUP BY city, segment

-- snowflake
SELECT category, country, sum(amount) amount_sum
FROM {sales} JOIN {products} USING (product_id) JOIN {categories} USING (category_id)
    JOIN {stores} USING (store_id) JOIN {cities} USING (city)
WHERE department = 'department 3' AND country IN ('PL', 'DE') GROUP BY category, country

-- left_joins
SELECT brand, sum(amount) amount_sum
FROM {sales} LEFT JOIN {products} USING (product_id) LEFT JOIN {customers} USING (customer_id)
WHERE segment = 'staff' AND born < 1960 GROUP BY brand

-- small_left
SELECT city, brand, sum(amount) amount_sum
FROM {stores} JOIN {sales} USING (store_id) JOIN {products} USING (product_id) GROUP BY city, brand

-- small_left_rows
SELECT name, sale_id, amount FROM {customers} JOIN {sales} USING (customer_id) WHERE born = 1950 AND segment = 'staff'

-- small_left_outer
SELECT product_id, count(sale_id) sale_id_count FROM {products} LEFT JOIN {sales} USING (product_id) GROUP BY product_id

-- filtered_fact
SELECT sale_id, name, email FROM {sales} JOIN {customers} USING (customer_id) WHERE day = DATE '2024-06-01'

-- text_keys
SELECT brand, sum(amount) amount_sum
FROM {products} JOIN {sales} USING (sku) WHERE category_id = 11 GROUP BY brand

-- never_bought
SELECT segment, count(*) _count FROM {customers} ANTI JOIN {sales} USING (customer_id) GROUP BY segment

-- two_facts
SELECT reason, brand, sum(amount) amount_sum
FROM {returns} JOIN {sales} USING (sale_id) JOIN {products} USING (product_id)
WHERE reason <> 'late' GROUP BY reason, brand

-- from_csv
SELECT city, sum(amount) amount_sum
FROM {products_csv} JOIN {sales_csv} USING (product_id) JOIN {stores_csv} USING (store_id)
WHERE brand = 'brand 7' GROUP BY city

-- from_lake
SELECT city, sum(amount) amount_sum
FROM {days} JOIN {sales_lake} USING (day) JOIN {stores} USING (store_id) WHERE is_holiday GROUP BY city
