-- The queries of TPC-H, with the parameters of its validation run and the column names of Tpch.php.

-- q1
SELECT l_returnflag, l_linestatus, sum(l_quantity) l_quantity_sum, sum(l_extendedprice) l_extendedprice_sum,
    sum({net}) net_sum, sum({net} * (1 + l_tax)) gross_sum, avg(l_quantity) l_quantity_avg,
    avg(l_extendedprice) l_extendedprice_avg, avg(l_discount) l_discount_avg, count(*) _count
FROM {lineitem} WHERE l_shipdate <= '1998-09-02' GROUP BY ALL ORDER BY l_returnflag, l_linestatus

-- q2
SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
FROM {part} JOIN {partsupp} ON p_partkey = ps_partkey JOIN {supplier} ON ps_suppkey = s_suppkey
    JOIN {nation} ON s_nationkey = n_nationkey JOIN {region} ON n_regionkey = r_regionkey
WHERE p_size = 15 AND p_type LIKE '%BRASS' AND r_name = 'EUROPE' AND ps_supplycost = (
    SELECT min(ps_supplycost) FROM {partsupp} JOIN {supplier} ON ps_suppkey = s_suppkey
        JOIN {nation} ON s_nationkey = n_nationkey JOIN {region} ON n_regionkey = r_regionkey
    WHERE ps_partkey = p_partkey AND r_name = 'EUROPE')
ORDER BY s_acctbal DESC, n_name, s_name, p_partkey LIMIT 100

-- q3
SELECT l_orderkey, o_orderdate, o_shippriority, sum({net}) revenue
FROM {customer} JOIN {orders} ON c_custkey = o_custkey JOIN {lineitem} ON o_orderkey = l_orderkey
WHERE c_mktsegment = 'BUILDING' AND o_orderdate < '1995-03-15' AND l_shipdate > '1995-03-15'
GROUP BY ALL ORDER BY revenue DESC, o_orderdate LIMIT 10

-- q4
SELECT o_orderpriority, count(*) _count FROM {orders}
WHERE o_orderdate BETWEEN '1993-07-01' AND '1993-09-30'
    AND EXISTS (FROM {lineitem} WHERE o_orderkey = l_orderkey AND l_commitdate < l_receiptdate)
GROUP BY ALL ORDER BY o_orderpriority

-- q5
SELECT n_name, sum({net}) revenue
FROM {customer} JOIN {orders} ON c_custkey = o_custkey JOIN {lineitem} ON o_orderkey = l_orderkey
    JOIN {supplier} ON l_suppkey = s_suppkey AND c_nationkey = s_nationkey
    JOIN {nation} ON s_nationkey = n_nationkey JOIN {region} ON n_regionkey = r_regionkey
WHERE r_name = 'ASIA' AND o_orderdate BETWEEN '1994-01-01' AND '1994-12-31' GROUP BY ALL ORDER BY revenue DESC

-- q6
SELECT sum(l_extendedprice * l_discount) forgone_sum FROM {lineitem}
WHERE l_shipdate BETWEEN '1994-01-01' AND '1994-12-31' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24

-- q7
SELECT s.n_name s_n_name, c.n_name c_n_name, year(l_shipdate) AS year, sum({net}) revenue
FROM {supplier} JOIN {lineitem} ON s_suppkey = l_suppkey JOIN {orders} ON l_orderkey = o_orderkey
    JOIN {customer} ON o_custkey = c_custkey
    JOIN {nation} s ON s_nationkey = s.n_nationkey JOIN {nation} c ON c_nationkey = c.n_nationkey
WHERE (s.n_name = 'FRANCE' AND c.n_name = 'GERMANY' OR s.n_name = 'GERMANY' AND c.n_name = 'FRANCE')
    AND l_shipdate BETWEEN '1995-01-01' AND '1996-12-31'
GROUP BY ALL ORDER BY 1, 2, 3

-- q8
SELECT year(o_orderdate) AS year, sum(CASE s.n_name WHEN 'BRAZIL' THEN {net} ELSE 0 END) / sum({net}) AS share
FROM {part} JOIN {lineitem} ON p_partkey = l_partkey JOIN {supplier} ON l_suppkey = s_suppkey
    JOIN {orders} ON l_orderkey = o_orderkey JOIN {customer} ON o_custkey = c_custkey
    JOIN {nation} s ON s_nationkey = s.n_nationkey JOIN {nation} c ON c_nationkey = c.n_nationkey
    JOIN {region} ON c.n_regionkey = r_regionkey
WHERE r_name = 'AMERICA' AND o_orderdate BETWEEN '1995-01-01' AND '1996-12-31' AND p_type = 'ECONOMY ANODIZED STEEL'
GROUP BY ALL ORDER BY 1

-- q9
SELECT n_name, year(o_orderdate) AS year, sum({net} - ps_supplycost * l_quantity) profit_sum
FROM {part} JOIN {lineitem} ON p_partkey = l_partkey JOIN {supplier} ON l_suppkey = s_suppkey
    JOIN {partsupp} ON l_partkey = ps_partkey AND l_suppkey = ps_suppkey
    JOIN {orders} ON l_orderkey = o_orderkey JOIN {nation} ON s_nationkey = n_nationkey
WHERE p_name LIKE '%green%' GROUP BY ALL ORDER BY 1, 2 DESC

-- q10
SELECT c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment, sum({net}) revenue
FROM {customer} JOIN {orders} ON c_custkey = o_custkey JOIN {lineitem} ON o_orderkey = l_orderkey
    JOIN {nation} ON c_nationkey = n_nationkey
WHERE o_orderdate BETWEEN '1993-10-01' AND '1993-12-31' AND l_returnflag = 'R'
GROUP BY ALL ORDER BY revenue DESC LIMIT 20

-- q11
WITH german AS (
    SELECT ps_partkey, ps_supplycost * ps_availqty stock
    FROM {partsupp} JOIN {supplier} ON ps_suppkey = s_suppkey JOIN {nation} ON s_nationkey = n_nationkey
    WHERE n_name = 'GERMANY')
SELECT ps_partkey, sum(stock) stock_sum FROM german
GROUP BY ALL HAVING sum(stock) > (SELECT 0.0001 * sum(stock) FROM german) ORDER BY stock_sum DESC

-- q12
SELECT l_shipmode, sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 1 ELSE 0 END) high_sum,
    sum(CASE WHEN o_orderpriority IN ('1-URGENT', '2-HIGH') THEN 0 ELSE 1 END) low_sum
FROM {orders} JOIN {lineitem} ON o_orderkey = l_orderkey
WHERE l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
    AND l_receiptdate BETWEEN '1994-01-01' AND '1994-12-31'
GROUP BY ALL ORDER BY l_shipmode

-- q13
SELECT orders, count(*) _count FROM (
    SELECT count(o_orderkey) orders
    FROM {customer} LEFT JOIN {orders} ON c_custkey = o_custkey AND o_comment NOT LIKE '%special%requests%'
    GROUP BY c_custkey)
GROUP BY ALL ORDER BY _count DESC, orders DESC

-- q14
SELECT 100 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN {net} ELSE 0 END) / sum({net}) AS "percent"
FROM {lineitem} JOIN {part} ON l_partkey = p_partkey WHERE l_shipdate BETWEEN '1995-09-01' AND '1995-09-30'

-- q15
WITH quarter AS (
    SELECT l_suppkey, sum({net}) revenue FROM {lineitem} WHERE l_shipdate BETWEEN '1996-01-01' AND '1996-03-31' GROUP BY ALL)
SELECT s_suppkey, s_name, s_address, s_phone, revenue FROM {supplier} JOIN quarter ON s_suppkey = l_suppkey
WHERE revenue = (SELECT max(revenue) FROM quarter) ORDER BY s_suppkey

-- q16
SELECT p_brand, p_type, p_size, count(DISTINCT ps_suppkey) suppliers FROM {partsupp} JOIN {part} ON ps_partkey = p_partkey
WHERE p_brand <> 'Brand#45' AND p_type NOT LIKE 'MEDIUM POLISHED%' AND p_size IN (49, 14, 23, 45, 19, 3, 36, 9)
    AND ps_suppkey NOT IN (SELECT s_suppkey FROM {supplier} WHERE s_comment LIKE '%Customer%Complaints%')
GROUP BY ALL ORDER BY suppliers DESC, p_brand, p_type, p_size

-- q17
SELECT sum(l_extendedprice) / 7 yearly FROM {lineitem} JOIN {part} ON l_partkey = p_partkey
WHERE p_brand = 'Brand#23' AND p_container = 'MED BOX'
    AND l_quantity < (SELECT 0.2 * avg(l_quantity) FROM {lineitem} WHERE l_partkey = p_partkey)

-- q18
SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) l_quantity_sum
FROM {customer} JOIN {orders} ON c_custkey = o_custkey JOIN {lineitem} ON o_orderkey = l_orderkey
WHERE o_orderkey IN (SELECT l_orderkey FROM {lineitem} GROUP BY l_orderkey HAVING sum(l_quantity) > 300)
GROUP BY ALL ORDER BY o_totalprice DESC, o_orderdate LIMIT 100

-- q19
SELECT sum({net}) net_sum FROM {lineitem} JOIN {part} ON l_partkey = p_partkey
WHERE l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON' AND (
    p_brand = 'Brand#12' AND p_container IN ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG')
        AND l_quantity BETWEEN 1 AND 11 AND p_size BETWEEN 1 AND 5
    OR p_brand = 'Brand#23' AND p_container IN ('MED BAG', 'MED BOX', 'MED PACK', 'MED PKG')
        AND l_quantity BETWEEN 10 AND 20 AND p_size BETWEEN 1 AND 10
    OR p_brand = 'Brand#34' AND p_container IN ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG')
        AND l_quantity BETWEEN 20 AND 30 AND p_size BETWEEN 1 AND 15)

-- q20
SELECT s_name, s_address FROM {supplier} JOIN {nation} ON s_nationkey = n_nationkey
WHERE n_name = 'CANADA' AND s_suppkey IN (
    SELECT ps_suppkey FROM {partsupp}
    WHERE ps_partkey IN (SELECT p_partkey FROM {part} WHERE p_name LIKE 'forest%') AND 2 * ps_availqty > (
        SELECT sum(l_quantity) FROM {lineitem}
        WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey AND l_shipdate BETWEEN '1994-01-01' AND '1994-12-31'))
ORDER BY s_name

-- q21
SELECT s_name, count(*) _count
FROM {supplier} JOIN {lineitem} own ON s_suppkey = own.l_suppkey JOIN {orders} ON own.l_orderkey = o_orderkey
    JOIN {nation} ON s_nationkey = n_nationkey
WHERE o_orderstatus = 'F' AND own.l_commitdate < own.l_receiptdate AND n_name = 'SAUDI ARABIA'
    AND EXISTS (FROM {lineitem} other WHERE other.l_orderkey = own.l_orderkey AND other.l_suppkey <> own.l_suppkey)
    AND NOT EXISTS (
        FROM {lineitem} other
        WHERE other.l_orderkey = own.l_orderkey AND other.l_suppkey <> own.l_suppkey AND other.l_commitdate < other.l_receiptdate)
GROUP BY ALL ORDER BY _count DESC, s_name LIMIT 100

-- q22
WITH abroad AS (
    SELECT c_custkey, c_acctbal, c_phone[:2] code FROM {customer} WHERE code IN ('13', '31', '23', '29', '30', '18', '17'))
SELECT code, count(*) _count, sum(c_acctbal) c_acctbal_sum FROM abroad
WHERE c_acctbal > (SELECT avg(c_acctbal) FROM abroad WHERE c_acctbal > 0)
    AND NOT EXISTS (FROM {orders} WHERE o_custkey = c_custkey)
GROUP BY ALL ORDER BY code
