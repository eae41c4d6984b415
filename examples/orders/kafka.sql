-- Joins orders to their items, from two Kafka topics, until Ctrl-C.
-- `scripts/services` starts a broker that holds the sample data. While the job runs, send the missing order:
--   echo '{"order_id":1004,"receiver":"Dev"}' | scripts/services send order_info

SET 'table.exec.state.ttl' = '1 d';

CREATE TABLE order_info (
  order_id   BIGINT,
  order_time TIMESTAMP(3),
  amount     DECIMAL(12, 2),
  receiver   STRING,
  address    STRING,
  PRIMARY KEY (order_id) NOT ENFORCED
) WITH (
  'connector' = 'kafka',
  'topic' = 'order_info',
  'properties.bootstrap.servers' = '127.0.0.1:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE order_product (
  order_id     BIGINT,
  product_id   BIGINT,
  product_name STRING,
  brand        STRING,
  price        DECIMAL(10, 2),
  paid         DECIMAL(10, 2),
  merchant     STRING,
  PRIMARY KEY (order_id, product_id) NOT ENFORCED
) WITH (
  'connector' = 'kafka',
  'topic' = 'order_product',
  'properties.bootstrap.servers' = '127.0.0.1:9092',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

SELECT o.*, p.product_name, p.brand, p.price, p.paid, p.merchant
FROM order_info o
LEFT JOIN order_product p ON o.order_id = p.order_id;
