<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Rows;

/**
 * Words the error for an argument of the wrong type. PHP's own TypeError cannot be caught inside the method, so verbs
 * declare their types in docblocks and have `Arguments` check them.
 *
 * @internal
 */
final class Usage
{
    /** What each verb needs, and the arguments of an example. */
    private const FORMS = [
        'aggregateBy' => ['a GroupBy', "new GroupBy('country')"],
        'batchBy' => ['a column, and may take a number of rows', "'order_id', 1000"],
        'batchSize' => ['a number of rows', '1000'],
        'cache' => ['an id, and may take a batch size and a storage', "'orders', 1000"],
        'check' => [
            'conditions by their reasons, and may take a loader',
            "['no sku' => ref('sku')->isNotNull()], to_csv('rejects.csv')",
        ],
        'collectRefs' => ['references to add to', '$columns = refs()'],
        'constrain' => ['constraints', "constraint_unique('id')"],
        'crossJoin' => ['a frame, and may take a prefix and a suffix', "\$sizes, 'size_'"],
        'diff' => ['a frame and its keys', "\$other, on: ['id']"],
        'display' => ['a number of rows, and may take a width and a formatter', '20, truncate: false'],
        'drop' => ['columns', "'a', 'b'"],
        'duplicateRow' => ['a condition and changed columns', "ref('vip'), with_column('copy', lit(true))"],
        'except' => ['a frame', '$other'],
        'explain' => ['a Trigger or nothing', 'Trigger::count'],
        'fetch' => ['a number of rows or nothing', '10'],
        'filter' => ['a condition', "ref('total')->greaterThan(100)"],
        'filters' => ['an array of conditions', "[ref('total')->greaterThan(100)]"],
        'forEach' => ['a closure', 'fn(Rows $rows) => print_r($rows->toArray())'],
        'from_all' => ['sources', "from_csv('a.csv'), from_json('b.json')"],
        'head' => ['a number of rows', '5'],
        'intersect' => ['a frame', '$other'],
        'join' => ['a frame, what to match and a type', "\$customers, ['customer_id' => 'id'], 'left'"],
        'joinAsOf' => [
            'a frame, the column to go by and any keys',
            "\$prices, on: ['ts' => 'valid_from'], by: ['sku']",
        ],
        'joinEach' => ['an ExtractorFactory, what to match and a type', "\$factory, 'id', 'left'"],
        'limit' => ['a number of rows', '10'],
        'map' => ['a closure, and may take a schema', "fn(array \$row) => ['id' => \$row['id']]"],
        'match' => ['a schema, and may take a validator', "schema(int_schema('id'))"],
        'offset' => ['a number of rows', '10'],
        'onError' => ['an error handler', 'skip_rows_handler()'],
        'pivot' => ['a column and its values', "ref('status'), pivot_values('paid', 'open')"],
        'printRows' => ['a number of rows, and may take a width and a formatter', '20, truncate: false'],
        'printSchema' => ['a formatter or nothing', 'new PHPSchemaFormatter()'],
        'process' => ['Rows', '$frame->fetch()'],
        'read' => ['a source', "from_csv('orders.csv')"],
        'rename' => ['the old name and the new one', "'old', 'new'"],
        'renameEach' => ['strategies', "rename_map(['old' => 'new'])"],
        'repartition' => ['columns', "'country', 'day'"],
        'run' => ['true or analyze() for a report, or nothing', 'analyze()'],
        'sample' => ['a number of rows or a fraction, and may take a seed', '100, seed: 1'],
        'union' => ['a frame', '$other'],
        'unionByName' => ['a frame', '$other'],
        'unpivot' => ['an array of columns, and may take two names', "['q1', 'q2'], 'quarter', 'sales'"],
        'until' => ['a condition', "ref('id')->lessThan(100)"],
        'with' => ['a Transformer, a Transformation or a closure', 'add_row_index()'],
        'withColumn' => ['a name and an expression', "'gross', ref('net')->multiply(1.19)"],
        'withColumns' => ['expressions by name', "['gross' => ref('net')->multiply(1.19)]"],
        'with_column' => ['a name and an expression', "'gross', ref('net')->multiply(1.19)"],
        'write' => ['a loader', "to_csv('out.csv')"],
    ];

    /** For the verbs that other libraries let take more. */
    private const SURPLUS = [
        'describe' => 'takes no arguments. For some columns only, select() them first',
        'distinct' => "takes no arguments. To go by some columns only, use dropDuplicates('a', 'b')",
        'filter' => 'takes one condition. Join several with and(), or give them to filters([...])',
        'write' => 'takes one loader. For several, call it once for each',
    ];

    public static function surplus(string $verb): InvalidArgumentException
    {
        return new InvalidArgumentException("{$verb}() " . self::SURPLUS[$verb] . '.');
    }

    public static function refusal(string $verb, mixed $given): InvalidArgumentException
    {
        [$needs, $example] = self::FORMS[$verb] ?? ['column names or references', "'a', ref('b')"];
        $type = $given instanceof ScalarFunction ? 'an expression' : get_debug_type($given);

        return new InvalidArgumentException(sprintf(
            '%s() needs %s, as in %1$s(%s), but got %s.%s',
            $verb,
            $needs,
            $example,
            substr($type, (int) strrpos("\\{$type}", '\\')),
            match (true) {
                $given instanceof Extractor => ' A source becomes a frame with data_frame()->read($source).',
                $given instanceof Rows => ' Rows become a frame with data_frame()->process($rows).',
                $given instanceof Loader && $verb !== 'check' => ' A loader goes to write().',
                $given instanceof GroupedDataFrame => ' Groups become a frame with aggregate().',
                $given instanceof DataFrame && in_array($verb, ['read', 'from_all'], true)
                    => ' A frame becomes a source with from_data_frame().',
                is_array($given) && in_array($verb, ['read', 'process'], true)
                    => ' Rows in an array are read with from_array().',
                is_bool($given) && str_starts_with($needs, 'a condition')
                    => " PHP's operators do not work on expressions.",
                default => '',
            },
        ));
    }
}
