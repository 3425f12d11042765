<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\Confined;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Nesting;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\when;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

/** Builds deep expressions and types, and prints their result or the refusal. */
final class NestingJobs
{
    /** @param string $input a CSV file with an integer column, `n` */
    public static function expression(string $input, string $link, int $length, ?int $limit = null): void
    {
        if ($limit !== null) {
            Nesting::limitExpressions($limit);
        }

        try {
            $chain = in_array($link, ['or', 'not'], true) ? ref('n')->equals(0) : ref('n');

            for ($number = 1; $number <= $length; $number++) {
                $chain = self::extended($chain, $link, $number);
            }

            $frame = Confined::flow()->read(from_csv($input))->filter($chain->isNotNull())->withColumn('out', $chain);
            $frame->explain()->toString();
            echo json_encode($frame->fetch()->reduceToArray('out'));
        } catch (InvalidArgumentException $refusal) {
            echo $refusal->getMessage();
        }
    }

    public static function type(string $container, int $depth, ?int $limit = null): void
    {
        if ($limit !== null) {
            Nesting::limitTypes($limit);
        }

        try {
            [$type, $value] = [type_integer(), 7];

            for ($level = 0; $level < $depth; $level++) {
                [$type, $value] = match ($container) {
                    'list' => [type_list($type), [$value]],
                    'map' => [type_map(type_string(), type_optional($type)), ['a' => $value]],
                    'structure' => [type_structure(['a' => $type]), ['a' => $value]],
                };
            }

            $rows = [['id' => 1, 'deep' => $value]];
            $schema = schema(definition_from_type('id', type_integer()), definition_from_type('deep', $type));
            $frame = Confined::flow()
                ->read(from_array($rows, $schema))
                ->sortBy([ref('id')]);
            echo $frame->fetch()->toArray() === $rows ? 'same' : 'changed';
        } catch (InvalidArgumentException $refusal) {
            echo $refusal->getMessage();
        }
    }

    private static function extended(ScalarFunction $chain, string $link, int $number): ScalarFunction
    {
        return match ($link) {
            'or' => $chain->or(ref('n')->equals($number)),
            'not' => not($chain),
            'plus' => $chain->plus(1),
            'plus, from the right' => lit(1)->plus($chain),
            'abs' => $chain->abs(),
            'cast' => $chain->cast(($number % 2) === 0 ? 'integer' : 'string'),
            'coalesce' => $chain->coalesce(0),
            'optional' => optional($chain),
            'when' => when(ref('n')->equals($number), -$number, $chain),
        };
    }
}
