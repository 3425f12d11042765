<?php

declare(strict_types=1);

// joins.php LEFT RIGHT OUT [BUDGET]: writes the result of each query in joins.py to OUT/<name>.csv.

use Flow\ETL\Values\Join\JoinType;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

require __DIR__ . '/../../vendor/autoload.php';

$read = static fn(string $path, int $scale) => data_frame(config_builder()->maxMemory($argv[4] ?? '1G'))
    ->read(from_csv($path)->withSchema(schema(
        int_schema('id'),
        str_schema('k', true),
        int_schema('low', true),
        int_schema('high', true),
        float_schema('x', true),
        decimal_schema('price', 10, $scale, true),
        datetime_schema('moment', true),
    )));
[$left, $right] = [$read($argv[1], 2), $read($argv[2], 4)];

$conditions = [
    'interval' => ref('low')->between(ref('r_low'), ref('r_high')),
    'band' => ref('r_x')->between(ref('x')->minus(0.5), ref('x')->plus(0.5)),
    'overlap' => [
        'k',
        ref('low')->lessThanEqual(ref('r_high')),
        ref('r_low')->lessThanEqual(ref('high')),
        ref('price')->notEquals(ref('r_price')),
    ],
    'open_end' => [
        'k',
        ref('low')->greaterThanEqual(ref('r_low')),
        any(ref('r_high')->isNull(), ref('low')->lessThan(ref('r_high'))),
    ],
    'either' => any(ref('low')->equals(ref('r_low')), ref('high')->equals(ref('r_id'))),
];
$frames = [
    'as_of' => $left->joinAsOf($right, 'moment', prefix: 'r_')->select('id', 'r_id'),
    'as_of_by_key' => $left->joinAsOf($right, 'moment', 'k', 'r_')->select('id', 'r_id'),
];

foreach ($conditions as $name => $condition) {
    foreach (JoinType::cases() as $type) {
        $joined = $left->join($right, join_on($condition, 'r_'), $type);
        $frames["{$name}_{$type->value}"] = $joined->select(array_intersect($joined->schema()->names(), [
            'id',
            'r_id',
        ]));
    }
}

foreach (['union', 'except', 'intersect'] as $verb) {
    $frames[$verb] = $left->select('k', 'price')->{$verb}($right->select('k', 'price'));
}

$frames['by_name'] = $left->select('k', 'low')->unionByName($right->select('id', 'k'));
$frames['distinct'] = $left->select('k', 'price')->distinct();

foreach ($frames as $name => $frame) {
    $frame->write(to_csv("{$argv[3]}/{$name}.csv"))->run();
}
